-- A catalogue as dair 0.1.0 wrote it for the files in project/. {project} stands for their folder.
PRAGMA page_size = 16384; PRAGMA journal_mode = WAL;
PRAGMA application_id = 1684105586; PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE texts (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    origin   TEXT NOT NULL UNIQUE, -- path or address, with #n for a member of a teiCorpus
    file     TEXT NOT NULL,        -- the origin without the member
    name     TEXT NOT NULL,
    format   TEXT NOT NULL,
    words    INTEGER NOT NULL,
    hash     TEXT NOT NULL,        -- SHA-256 of the running text
    reading  TEXT NOT NULL,        -- hash of the bytes, the reader's version and its options
    warnings TEXT NOT NULL         -- one to a line
) STRICT;
INSERT INTO texts VALUES(1,'{project}/texts/0.txt','{project}/texts/0.txt','0.txt','plain',30,'f481e6f4e4974a700b74657c9aec533185154d83604e57b3bd36c2002b466b7c','43a73bab3479944f171e066072c8cdb83cee020d757ca2cdd5cbb67c3bc42b05','');
INSERT INTO texts VALUES(2,'{project}/texts/1.txt','{project}/texts/1.txt','1.txt','plain',30,'6e36170310d8f5b5fc5e849a4c3dfaa61439cddb4d89887c82a49411b58a17d0','ed9405125711e363f0e0eabd70489a53f74c5868fc6902389524b144f3a84e7c','');
INSERT INTO texts VALUES(3,'{project}/texts/2.txt','{project}/texts/2.txt','2.txt','plain',30,'7406a0454bff05919aa397c8b0fb0ff45487338c899cf5f535c277ff233bb565','bc26626017717f8fb546498b043ee865308a9d914c3f2719f04b6cb1770731ed','');
INSERT INTO texts VALUES(4,'{project}/texts/3.txt','{project}/texts/3.txt','3.txt','plain',30,'83910ba9f889785b9df24cc1de429fb8d781c73b660d4076dd347599a53f2517','8c797f6c70ec3e2cde365b6d03e4a2277260c3d76c74a3b242484fbd854a29b3','');
INSERT INTO texts VALUES(5,'{project}/texts/4.txt','{project}/texts/4.txt','4.txt','plain',30,'203d45e4c96aeceaf5805b896eeac61213cd9d7a8b8bc653ee2c9bd159df6cb6','fe495f57794ee68e68a0b55c3c0fbabfb7890fc0e2bf78a337153e9197424a37','');
INSERT INTO texts VALUES(6,'{project}/texts/5.txt','{project}/texts/5.txt','5.txt','plain',30,'c6d98f436fd9975de553efe85f5cba29e10f195ff514213b95a0f9e019cb8805','2622efc13eba9db9d7534dd80ad5dcf7113e1b0b1fb6fd07c50788c79e12409f','');
INSERT INTO texts VALUES(7,'{project}/texts/6.txt','{project}/texts/6.txt','6.txt','plain',30,'b79993f68f915761d53b0412b995642eabf2017717c5dfa4a658072f52fbfa12','98a95cb74442924f2dcf7dd5551cd8a1b5731b2ad0a0ad28755c4f2bc4ab9395','');
INSERT INTO texts VALUES(8,'{project}/texts/7.txt','{project}/texts/7.txt','7.txt','plain',30,'cf784b9b17715de806193ec72baf894508f6584f491f5a088c3fee23092fb646','03b51468b715b55edcac5af39a2a6743e8f6e061251799d4b5080c9cf06c1576','');
INSERT INTO texts VALUES(9,'{project}/more/mac.txt','{project}/more/mac.txt','mac.txt','plain',5,'4844d3ebbb4c27aa268ac2a3c47f85291e814c3c0ad6e26066a0986ae56ff6bd','f2e28da2b1952e4c7ea172646fc9d35652c00d8679d3d756c519c3a7824d8b56','');
INSERT INTO texts VALUES(10,'{project}/more/letters.xml#1','{project}/more/letters.xml','letters.xml#1','tei',7,'cc0b6128efb8b0a77122d0b2ebbd207a6d1021e84cb3d21b9684fa2522dd392f','b12dd8e7d33b982da61541c73d0326c330ef2633995f3d995cf2117c766ae645','');
INSERT INTO texts VALUES(11,'{project}/more/letters.xml#2','{project}/more/letters.xml','letters.xml#2','tei',7,'8dfad179d211de21fac51121220a749cfc8ffd9ff98095a62b458f8ca768ecb9','b12dd8e7d33b982da61541c73d0326c330ef2633995f3d995cf2117c766ae645','');
INSERT INTO texts VALUES(12,'https://example.org/book.txt','https://example.org/book.txt','book.txt','plain',3,'49a0889e1ebd7c7ab5d704f585fd1c0730ea93f078e37a08bcb64830818b10cb','50c2c6b8867f7927ed76866cfe24e179ddfc6d516fb772d641d3b360bc00c034','');
CREATE TABLE bodies (
    text INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE,
    body TEXT NOT NULL
) STRICT;
INSERT INTO bodies VALUES(1,replace('gratyo dzuphé wuka phépik gragra phéphé loktyo gratyo lokka wutyo kapik kapik phélok loklok phétyo dzuwu katyo phégra piklok piklok lokdzu lokgra dzuka piktyo dzuwu grapik pikwu wuphé phéwu dzuwu\n','\n',char(10)));
INSERT INTO bodies VALUES(2,replace('loktyo kapik loklok wuka kalok dzupik graka pikka wuwu kagra lokpik piktyo kadzu dzudzu tyolok lokphé lokwu piklok grapik lokpik pikdzu kalok dzuka loktyo kadzu phédzu dzupik phéka kaka dzupik\n','\n',char(10)));
INSERT INTO bodies VALUES(3,replace('phépik dzutyo dzutyo dzudzu pikpik lokwu katyo pikgra pikgra dzutyo lokwu wudzu dzugra phétyo wudzu graphé pikgra wuka gradzu tyopik dzuwu dzutyo lokpik pikphé dzulok piklok lokka loktyo graka phélok\n','\n',char(10)));
INSERT INTO bodies VALUES(4,replace('graka phépik dzugra wupik wugra kaka gralok kaka phéwu tyopik graka lokka wudzu tyopik phéka dzugra grawu wutyo grapik tyoka phélok kapik grapik lokka phédzu kaka tyoka wuka wuphé kawu\n','\n',char(10)));
INSERT INTO bodies VALUES(5,replace('phédzu tyodzu wudzu loklok pikdzu pikgra dzulok wutyo kalok wutyo kadzu phélok kalok kadzu phédzu loklok phéka gragra pikwu lokgra loktyo kadzu dzupik wuphé wulok wudzu wuka phétyo gralok kawu\n','\n',char(10)));
INSERT INTO bodies VALUES(6,replace('wulok tyoka dzuwu kawu phépik pikwu kagra wuwu kadzu tyowu gratyo graphé lokpik dzulok dzulok wulok gralok tyolok phétyo loktyo tyowu phéphé phétyo tyopik gratyo dzugra piklok pikgra pikka pikphé\n','\n',char(10)));
INSERT INTO bodies VALUES(7,replace('lokgra tyodzu gradzu phétyo lokphé graphé kaphé wulok kaphé gragra wugra pikgra grapik tyotyo kapik tyoka dzutyo lokwu wuwu wupik pikka dzuphé dzuka kadzu dzulok lokphé wugra phélok tyodzu wupik\n','\n',char(10)));
INSERT INTO bodies VALUES(8,replace('wulok wuphé pikwu dzudzu phépik pikwu dzuwu phédzu kapik tyotyo tyodzu phéwu wutyo dzulok piktyo phéphé piktyo wuwu tyolok dzuwu pikpik lokka tyoka phépik gradzu dzulok phéwu dzuphé wutyo pikwu\n','\n',char(10)));
INSERT INTO bodies VALUES(9,replace('um coração que não sabia\n','\n',char(10)));
INSERT INTO bodies VALUES(10,replace('wuwu tyogra loklok tyotyo lokgra tyotyo ele\n','\n',char(10)));
INSERT INTO bodies VALUES(11,replace('grapik dzupik kaphé loklok dzupik phépik ele\n','\n',char(10)));
INSERT INTO bodies VALUES(12,replace('um livro descarregado\n','\n',char(10)));
CREATE TABLE originals (
    text  INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE,
    bytes BLOB NOT NULL
) STRICT;
INSERT INTO originals VALUES(9,X'756d20636f72618d8b6f20717565206e8b6f2073616269610a');
INSERT INTO originals VALUES(10,X'3c746569436f727075733e0a3c5445493e3c746578743e3c626f64793e3c703e777577752074796f677261206c6f6b6c6f6b2074796f74796f206c6f6b6772612074796f74796f203c63686f6963653e3c6f7269673e656c6c653c2f6f7269673e3c7265673e656c653c2f7265673e3c2f63686f6963653e3c2f703e3c2f626f64793e3c2f746578743e3c2f5445493e0a3c5445493e3c746578743e3c626f64793e3c703e67726170696b20647a7570696b206b617068c3a9206c6f6b6c6f6b20647a7570696b207068c3a970696b203c63686f6963653e3c6f7269673e656c6c653c2f6f7269673e3c7265673e656c653c2f7265673e3c2f63686f6963653e3c2f703e3c2f626f64793e3c2f746578743e3c2f5445493e0a3c2f746569436f727075733e0a');
CREATE TABLE downloads (
    address TEXT PRIMARY KEY,
    bytes   BLOB NOT NULL
) STRICT;
INSERT INTO downloads VALUES('https://example.org/book.txt',X'756d206c6976726f2064657363617272656761646f0a');
CREATE TABLE fields (
    text     INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    field    TEXT NOT NULL,
    basis    INTEGER NOT NULL, -- 0 inferred, 1 source, 2 user, 3 correction; the highest counts
    value    TEXT NOT NULL,    -- empty for "unknown"
    evidence TEXT NOT NULL,
    PRIMARY KEY (text, field, basis)
) STRICT, WITHOUT ROWID;
INSERT INTO fields VALUES(1,'genre',2,'fiction','texts.csv');
INSERT INTO fields VALUES(1,'language',2,'xx','the study file');
INSERT INTO fields VALUES(1,'source',0,'0.txt','the file''s name');
INSERT INTO fields VALUES(1,'title',3,'Corrected','dair set');
INSERT INTO fields VALUES(1,'year',2,'1820','texts.csv');
INSERT INTO fields VALUES(1,'year',3,'1825','dair set');
INSERT INTO fields VALUES(2,'genre',2,'fiction','texts.csv');
INSERT INTO fields VALUES(2,'language',2,'xx','the study file');
INSERT INTO fields VALUES(2,'source',0,'1.txt','the file''s name');
INSERT INTO fields VALUES(2,'year',2,'1920','texts.csv');
INSERT INTO fields VALUES(3,'genre',2,'nonfiction','texts.csv');
INSERT INTO fields VALUES(3,'language',2,'xx','the study file');
INSERT INTO fields VALUES(3,'source',0,'2.txt','the file''s name');
INSERT INTO fields VALUES(3,'year',2,'1820','texts.csv');
INSERT INTO fields VALUES(4,'genre',2,'nonfiction','texts.csv');
INSERT INTO fields VALUES(4,'language',2,'xx','the study file');
INSERT INTO fields VALUES(4,'source',0,'3.txt','the file''s name');
INSERT INTO fields VALUES(4,'year',2,'1920','texts.csv');
INSERT INTO fields VALUES(5,'genre',2,'fiction','texts.csv');
INSERT INTO fields VALUES(5,'language',2,'xx','the study file');
INSERT INTO fields VALUES(5,'source',0,'4.txt','the file''s name');
INSERT INTO fields VALUES(5,'year',2,'1820','texts.csv');
INSERT INTO fields VALUES(6,'genre',2,'fiction','texts.csv');
INSERT INTO fields VALUES(6,'language',2,'xx','the study file');
INSERT INTO fields VALUES(6,'source',0,'5.txt','the file''s name');
INSERT INTO fields VALUES(6,'year',2,'1920','texts.csv');
INSERT INTO fields VALUES(7,'genre',2,'nonfiction','texts.csv');
INSERT INTO fields VALUES(7,'language',2,'xx','the study file');
INSERT INTO fields VALUES(7,'source',0,'6.txt','the file''s name');
INSERT INTO fields VALUES(7,'year',2,'1820','texts.csv');
INSERT INTO fields VALUES(8,'genre',2,'nonfiction','texts.csv');
INSERT INTO fields VALUES(8,'language',2,'xx','the study file');
INSERT INTO fields VALUES(8,'source',0,'7.txt','the file''s name');
INSERT INTO fields VALUES(8,'year',2,'1920','texts.csv');
INSERT INTO fields VALUES(9,'encoding',0,'macintosh','the file''s bytes');
INSERT INTO fields VALUES(9,'source',0,'mac.txt','the file''s name');
INSERT INTO fields VALUES(9,'variety',2,'north','--set');
INSERT INTO fields VALUES(10,'source',0,'letters.xml','the file''s name');
INSERT INTO fields VALUES(11,'source',0,'letters.xml','the file''s name');
INSERT INTO fields VALUES(11,'year',3,'1400','dair set');
INSERT INTO fields VALUES(12,'source',1,'https://example.org/book.txt','where it was fetched');
CREATE TABLE findings (
    text      INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE,
    screening TEXT NOT NULL, -- hash of all the texts that were screened together
    found     TEXT NOT NULL  -- JSON
) STRICT;
INSERT INTO findings VALUES(1,'d46a4bb3b87ca280e8d9a4a42cf90556000bd74b4ca7ed6e541a0564c42dae96','{"words":30,"language":"xx","shared":[],"foreign":[],"spelling":{}}');
INSERT INTO findings VALUES(2,'d46a4bb3b87ca280e8d9a4a42cf90556000bd74b4ca7ed6e541a0564c42dae96','{"words":30,"language":"xx","shared":[],"foreign":[],"spelling":{}}');
INSERT INTO findings VALUES(3,'d46a4bb3b87ca280e8d9a4a42cf90556000bd74b4ca7ed6e541a0564c42dae96','{"words":30,"language":"xx","shared":[],"foreign":[],"spelling":{}}');
INSERT INTO findings VALUES(4,'d46a4bb3b87ca280e8d9a4a42cf90556000bd74b4ca7ed6e541a0564c42dae96','{"words":30,"language":"xx","shared":[],"foreign":[],"spelling":{}}');
INSERT INTO findings VALUES(5,'d46a4bb3b87ca280e8d9a4a42cf90556000bd74b4ca7ed6e541a0564c42dae96','{"words":30,"language":"xx","shared":[],"foreign":[],"spelling":{}}');
INSERT INTO findings VALUES(6,'d46a4bb3b87ca280e8d9a4a42cf90556000bd74b4ca7ed6e541a0564c42dae96','{"words":30,"language":"xx","shared":[],"foreign":[],"spelling":{}}');
INSERT INTO findings VALUES(7,'d46a4bb3b87ca280e8d9a4a42cf90556000bd74b4ca7ed6e541a0564c42dae96','{"words":30,"language":"xx","shared":[],"foreign":[],"spelling":{}}');
INSERT INTO findings VALUES(8,'d46a4bb3b87ca280e8d9a4a42cf90556000bd74b4ca7ed6e541a0564c42dae96','{"words":30,"language":"xx","shared":[],"foreign":[],"spelling":{}}');
INSERT INTO findings VALUES(9,'d46a4bb3b87ca280e8d9a4a42cf90556000bd74b4ca7ed6e541a0564c42dae96','{"words":5,"language":"pt","shared":[],"foreign":[],"spelling":{"não":1,"um":1}}');
INSERT INTO findings VALUES(10,'d46a4bb3b87ca280e8d9a4a42cf90556000bd74b4ca7ed6e541a0564c42dae96','{"words":7,"language":null,"shared":[],"foreign":[],"spelling":{}}');
INSERT INTO findings VALUES(11,'d46a4bb3b87ca280e8d9a4a42cf90556000bd74b4ca7ed6e541a0564c42dae96','{"words":7,"language":null,"shared":[],"foreign":[],"spelling":{}}');
INSERT INTO findings VALUES(12,'d46a4bb3b87ca280e8d9a4a42cf90556000bd74b4ca7ed6e541a0564c42dae96','{"words":3,"language":"pt","shared":[],"foreign":[],"spelling":{"um":1}}');
CREATE TABLE results (
    study  TEXT PRIMARY KEY,
    recipe TEXT NOT NULL, -- hash of the split, rules and method
    result TEXT NOT NULL  -- JSON
) STRICT;
INSERT INTO results VALUES('study','55b28e659baf5501663901078e75c303b1a68a8d36e988bd26dde29f57f45e3a','[{"overlap":{"part":"test","shares":[[0.0,0.0],[0.0,0.0]],"by_text":[[0],[0]]},"spellings":[{"name":"original","matrix":{"labels":[{"name":"XIX-1","series":"","period":"XIX-1"},{"name":"XX-1","series":"","period":"XX-1"}],"settings":{"method":"interpolated","order":3,"weights":[0.16666666666666666,0.3333333333333333,0.5]},"splits":[[{"trained_on":584,"tests":[[{"surprisal":209.7505478337407,"symbols":200,"unseen":0}],[{"surprisal":215.77100952342153,"symbols":196,"unseen":0}]]},{"trained_on":572,"tests":[[{"surprisal":219.87437377497554,"symbols":200,"unseen":0}],[{"surprisal":219.06399223208427,"symbols":196,"unseen":0}]]}]]}}]},[[[0,1],[{"train":"XIX-1","test":"XX-1","words":[{"form":"tyopik","share":0.22434120676176658,"count":1,"counterpart":null,"example":"tyowu phéphé phétyo tyopik gratyo dzugra piklok"},{"form":"tyowu","share":0.14642571484965644,"count":2,"counterpart":null,"example":"pikwu kagra wuwu kadzu tyowu gratyo graphé lokpik"},{"form":"lokpik","share":0.11886490867232175,"count":1,"counterpart":null,"example":"tyowu gratyo graphé lokpik dzulok dzulok wulok"},{"form":"tyolok","share":0.11391869092588311,"count":1,"counterpart":null,"example":"dzulok wulok gralok tyolok phétyo loktyo tyowu"},{"form":"dzulok","share":0.0822262678138196,"count":2,"counterpart":null,"example":"gratyo graphé lokpik dzulok dzulok wulok gralok"},{"form":"phépik","share":0.07526141445877306,"count":1,"counterpart":null,"example":"wulok tyoka dzuwu kawu phépik pikwu kagra wuwu kadzu"},{"form":"wuwu","share":0.04187881404303852,"count":1,"counterpart":null,"example":"kawu phépik pikwu kagra wuwu kadzu tyowu gratyo"},{"form":"kawu","share":0.04079283246450913,"count":1,"counterpart":null,"example":"wulok tyoka dzuwu kawu phépik pikwu kagra wuwu"},{"form":"gralok","share":0.03985698741831443,"count":1,"counterpart":null,"example":"dzulok dzulok wulok gralok tyolok phétyo loktyo"},{"form":"tyoka","share":0.03924259617498062,"count":1,"counterpart":null,"example":"wulok tyoka dzuwu kawu phépik pikwu"}],"ngrams":[{"form":"o_t","share":0.09698653106334164,"count":2,"counterpart":null,"example":"tyolok phétyo loktyo tyowu phéphé phétyo tyopik"},{"form":"yol","share":0.08112803127985427,"count":1,"counterpart":null,"example":"dzulok wulok gralok tyolok phétyo loktyo tyowu"},{"form":"yop","share":0.07102168472665968,"count":1,"counterpart":null,"example":"tyowu phéphé phétyo tyopik gratyo dzugra piklok"},{"form":"k_d","share":0.0689883565063553,"count":2,"counterpart":null,"example":"tyowu gratyo graphé lokpik dzulok dzulok wulok gralok"},{"form":"u_k","share":0.06183733917428804,"count":3,"counterpart":null,"example":"wulok tyoka dzuwu kawu phépik pikwu kagra"},{"form":"hép","share":0.06098308523650622,"count":2,"counterpart":null,"example":"wulok tyoka dzuwu kawu phépik pikwu kagra wuwu kadzu"},{"form":"kpi","share":0.04801639202694865,"count":1,"counterpart":null,"example":"tyowu gratyo graphé lokpik dzulok dzulok wulok"},{"form":"k_g","share":0.04747511726207445,"count":2,"counterpart":null,"example":"lokpik dzulok dzulok wulok gralok tyolok phétyo loktyo"},{"form":"zug","share":0.043228610366911745,"count":1,"counterpart":null,"example":"phétyo tyopik gratyo dzugra piklok pikgra pikka"},{"form":"__w","share":0.04289899250244328,"count":1,"counterpart":null,"example":"wulok tyoka dzuwu kawu"}],"texts":[]},{"train":"XX-1","test":"XIX-1","words":[{"form":"pikgra","share":0.34298183557881706,"count":3,"counterpart":null,"example":"pikpik lokwu katyo pikgra pikgra dzutyo lokwu"},{"form":"phétyo","share":0.15308144118722947,"count":1,"counterpart":null,"example":"lokwu wudzu dzugra phétyo wudzu graphé pikgra"},{"form":"dzutyo","share":0.13488208351189726,"count":4,"counterpart":null,"example":"phépik dzutyo dzutyo dzudzu pikpik"},{"form":"katyo","share":0.08387625849694748,"count":1,"counterpart":null,"example":"dzudzu pikpik lokwu katyo pikgra pikgra dzutyo"},{"form":"graphé","share":0.08194573544337752,"count":1,"counterpart":null,"example":"dzugra phétyo wudzu graphé pikgra wuka gradzu"},{"form":"phélok","share":0.04955366331878471,"count":1,"counterpart":null,"example":"lokka loktyo graka phélok"},{"form":"piklok","share":0.03713988863349373,"count":1,"counterpart":null,"example":"lokpik pikphé dzulok piklok lokka loktyo graka"},{"form":"wudzu","share":0.03576128045147743,"count":2,"counterpart":null,"example":"pikgra dzutyo lokwu wudzu dzugra phétyo wudzu"},{"form":"dzulok","share":0.027993623173830397,"count":1,"counterpart":null,"example":"dzutyo lokpik pikphé dzulok piklok lokka loktyo"},{"form":"lokwu","share":0.021944007336341918,"count":2,"counterpart":null,"example":"dzutyo dzudzu pikpik lokwu katyo pikgra pikgra"}],"ngrams":[{"form":"ikg","share":0.2509706765519248,"count":3,"counterpart":null,"example":"pikpik lokwu katyo pikgra pikgra dzutyo lokwu"},{"form":"hét","share":0.08291013616891048,"count":1,"counterpart":null,"example":"lokwu wudzu dzugra phétyo wudzu graphé pikgra"},{"form":"zut","share":0.07826997626864424,"count":4,"counterpart":null,"example":"phépik dzutyo dzutyo dzudzu pikpik"},{"form":"o_l","share":0.07204914306815602,"count":2,"counterpart":null,"example":"katyo pikgra pikgra dzutyo lokwu wudzu dzugra phétyo"},{"form":"yo_","share":0.06356153714228586,"count":7,"counterpart":null,"example":"phépik dzutyo dzutyo dzudzu pikpik lokwu"},{"form":"kat","share":0.062168425813473115,"count":1,"counterpart":null,"example":"dzudzu pikpik lokwu katyo pikgra pikgra dzutyo"},{"form":"aph","share":0.02797971136658366,"count":1,"counterpart":null,"example":"dzugra phétyo wudzu graphé pikgra wuka gradzu"},{"form":"ikl","share":0.0273141620229682,"count":1,"counterpart":null,"example":"lokpik pikphé dzulok piklok lokka loktyo graka"},{"form":"kph","share":0.02652175616102825,"count":1,"counterpart":null,"example":"dzuwu dzutyo lokpik pikphé dzulok piklok lokka"},{"form":"__p","share":0.02630383918091321,"count":1,"counterpart":null,"example":"phépik dzutyo dzutyo dzudzu"}],"texts":[{"form":"2.txt","share":1.0,"count":200,"counterpart":null,"example":"phépik dzutyo dzutyo dzudzu"}]}]]],[]]');
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT;
INSERT INTO settings VALUES('periods','{"periods":[{"name":"XII-XV","years":{"from":1101,"to":1500}},{"name":"XVI-XVIII","years":{"from":1501,"to":1800}},{"name":"XIX-1","years":{"from":1801,"to":1850}},{"name":"XIX-2","years":{"from":1851,"to":1900}},{"name":"XX-1","years":{"from":1901,"to":1950}},{"name":"XX-2","years":{"from":1951,"to":2000}}],"date_by":"year"}');
CREATE TABLE splits (
    name   TEXT PRIMARY KEY,
    design TEXT NOT NULL -- JSON: settings, groups, notes, and the texts left out
) STRICT;
INSERT INTO splits VALUES('study','{"recipe":"335015d0cff13b0787963d209502d0a4c067e16322086291ae1aa7385b290f3d","made_from":[{"where":[],"by":[],"train_words":null,"test_words":null,"valid_words":null,"seed":null,"authors_apart":false,"parts":null,"ready_made":false},{"periods":[{"name":"XII-XV","years":{"from":1101,"to":1500}},{"name":"XVI-XVIII","years":{"from":1501,"to":1800}},{"name":"XIX-1","years":{"from":1801,"to":1850}},{"name":"XIX-2","years":{"from":1851,"to":1900}},{"name":"XX-1","years":{"from":1901,"to":1950}},{"name":"XX-2","years":{"from":1951,"to":2000}}],"date_by":"year"},[1,2,3,4,5,6,7,8]],"seed":1,"budget":[90,0,18],"fields":["language","year","period","genre","author","work","spelling","use","foreign","part","year","language","period"],"groups":[{"name":"XIX-1","series":"","period":"XIX-1"},{"name":"XX-1","series":"","period":"XX-1"}],"notes":["every group has 90 training and 18 test words, because XIX-1 has 120 usable words in 4 texts and lacks 1,499,880 (for balance: 749,940 of fiction, 749,940 of non-fiction)"],"left_out":[]}');
INSERT INTO splits VALUES('mine','{"recipe":"4ec607b0ee40ce71eb9393c924fa3fbe2e8cab0f04d8655ddd2d67b1c4ca9194","made_from":[{"where":["language=xx"],"by":[],"train_words":null,"test_words":null,"valid_words":null,"seed":5,"authors_apart":false,"parts":null,"ready_made":false},{"periods":[{"name":"XII-XV","years":{"from":1101,"to":1500}},{"name":"XVI-XVIII","years":{"from":1501,"to":1800}},{"name":"XIX-1","years":{"from":1801,"to":1850}},{"name":"XIX-2","years":{"from":1851,"to":1900}},{"name":"XX-1","years":{"from":1901,"to":1950}},{"name":"XX-2","years":{"from":1951,"to":2000}}],"date_by":"year"},[1,2,3,4,5,6,7,8,12,10,11,9]],"seed":5,"budget":[90,0,18],"fields":["language","year","period","genre","author","work","spelling","use","foreign","part","year","language","language","period"],"groups":[{"name":"XIX-1","series":"","period":"XIX-1"},{"name":"XX-1","series":"","period":"XX-1"}],"notes":["every group has 90 training and 18 test words, because XIX-1 has 120 usable words in 4 texts and lacks 1,499,880 (for balance: 749,940 of fiction, 749,940 of non-fiction)"],"left_out":[]}');
CREATE TABLE members (
    split    TEXT NOT NULL REFERENCES splits ON DELETE CASCADE,
    position INTEGER NOT NULL,
    text     INTEGER NOT NULL,
    name     TEXT NOT NULL,
    grouping INTEGER NOT NULL, -- index into the design's groups
    part     TEXT NOT NULL,
    words    INTEGER NOT NULL,
    hash     TEXT NOT NULL,    -- of the running text
    labels   TEXT NOT NULL,    -- hash of the fields that the split relied on
    omitted  TEXT NOT NULL,    -- JSON: byte ranges of the foreign passages left out
    PRIMARY KEY (split, position)
) STRICT, WITHOUT ROWID;
INSERT INTO members VALUES('mine',0,3,'2.txt',0,'train',30,'7406a0454bff05919aa397c8b0fb0ff45487338c899cf5f535c277ff233bb565','b40543cf0fd6a45d','[]');
INSERT INTO members VALUES('mine',1,5,'4.txt',0,'train',30,'203d45e4c96aeceaf5805b896eeac61213cd9d7a8b8bc653ee2c9bd159df6cb6','a18e22f69d6a0f21','[]');
INSERT INTO members VALUES('mine',2,7,'6.txt',0,'train',30,'b79993f68f915761d53b0412b995642eabf2017717c5dfa4a658072f52fbfa12','b40543cf0fd6a45d','[]');
INSERT INTO members VALUES('mine',3,1,'0.txt',0,'test',30,'f481e6f4e4974a700b74657c9aec533185154d83604e57b3bd36c2002b466b7c','e394481eed41d53e','[]');
INSERT INTO members VALUES('mine',4,2,'1.txt',1,'train',30,'6e36170310d8f5b5fc5e849a4c3dfaa61439cddb4d89887c82a49411b58a17d0','4973ada46005ecfc','[]');
INSERT INTO members VALUES('mine',5,4,'3.txt',1,'train',30,'83910ba9f889785b9df24cc1de429fb8d781c73b660d4076dd347599a53f2517','19130501420928fd','[]');
INSERT INTO members VALUES('mine',6,6,'5.txt',1,'train',30,'c6d98f436fd9975de553efe85f5cba29e10f195ff514213b95a0f9e019cb8805','4973ada46005ecfc','[]');
INSERT INTO members VALUES('mine',7,8,'7.txt',1,'test',30,'cf784b9b17715de806193ec72baf894508f6584f491f5a088c3fee23092fb646','19130501420928fd','[]');
INSERT INTO members VALUES('study',0,1,'0.txt',0,'train',30,'f481e6f4e4974a700b74657c9aec533185154d83604e57b3bd36c2002b466b7c','06ac98ebde673d4e','[]');
INSERT INTO members VALUES('study',1,5,'4.txt',0,'train',30,'203d45e4c96aeceaf5805b896eeac61213cd9d7a8b8bc653ee2c9bd159df6cb6','b43bd5a07c914d42','[]');
INSERT INTO members VALUES('study',2,7,'6.txt',0,'train',30,'b79993f68f915761d53b0412b995642eabf2017717c5dfa4a658072f52fbfa12','6b9d904a496cfd75','[]');
INSERT INTO members VALUES('study',3,3,'2.txt',0,'test',30,'7406a0454bff05919aa397c8b0fb0ff45487338c899cf5f535c277ff233bb565','6b9d904a496cfd75','[]');
INSERT INTO members VALUES('study',4,2,'1.txt',1,'train',30,'6e36170310d8f5b5fc5e849a4c3dfaa61439cddb4d89887c82a49411b58a17d0','0e75d8c0868ceb6d','[]');
INSERT INTO members VALUES('study',5,4,'3.txt',1,'train',30,'83910ba9f889785b9df24cc1de429fb8d781c73b660d4076dd347599a53f2517','8a1b6e733773beba','[]');
INSERT INTO members VALUES('study',6,8,'7.txt',1,'train',30,'cf784b9b17715de806193ec72baf894508f6584f491f5a088c3fee23092fb646','8a1b6e733773beba','[]');
INSERT INTO members VALUES('study',7,6,'5.txt',1,'test',30,'c6d98f436fd9975de553efe85f5cba29e10f195ff514213b95a0f9e019cb8805','0e75d8c0868ceb6d','[]');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('texts',13);
CREATE INDEX texts_by_file ON texts (file);
COMMIT;
