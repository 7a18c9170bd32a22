//! Folders of pages, tars, documentation among texts, and exports that are read back.

use std::io::Write;

use super::{Folder, Row, parse};

fn alto(line: &str) -> String {
    format!(
        "<?xml version='1.0'?>\n<alto><Layout><Page ID='p'><TextBlock><TextLine>\
         <String CONTENT='{line}'/></TextLine></TextBlock></Page></Layout></alto>"
    )
}

fn tar(files: &[(&str, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        // The library itself refuses to write a name with `..`.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(content.len() as u64);
        header.set_cksum();
        builder.append(&header, content.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// Each text as `file: words`.
fn texts(folder: &Folder, arguments: &str) -> Vec<String> {
    let line = |row: &Row| {
        let words: Vec<&str> = row["text"].split_whitespace().collect();
        format!("{}: {}", row["file"].replace('\\', "/"), words.join(" "))
    };
    folder
        .rows(&format!("extract {arguments}"))
        .iter()
        .map(line)
        .collect()
}

fn with_two_books() -> Folder {
    let folder = Folder::new();
    folder.write("t/a/p2.xml", alto("o cora-"));
    folder.write("t/a/p10.xml", alto("ção parou"));
    folder.write("t/a/p2.jpg", b"\xff\xd8\xff\0\x01\x02");
    folder.write("t/a/mets.xml", "<mets></mets>");
    folder.write("t/b/1.xml", alto("um"));
    folder.write("t/b/2.xml.gz", gzip(alto("dois").as_bytes()));
    folder
}

#[test]
fn a_folder_of_recognised_pages_is_one_text() {
    let folder = with_two_books();
    for arguments in ["t", "t --join"] {
        assert_eq!(
            texts(&folder, arguments),
            ["t/a: o coração parou", "t/b: um dois"]
        );
    }
    let notes = folder.exits(0, "extract t/a").1;
    assert!(
        notes.contains("its 2 pages are read as one text, without 1 other file"),
        "{notes}"
    );
    assert_eq!(
        texts(&folder, "t/b/1.xml t/b/2.xml.gz"),
        ["t/b/1.xml: um", "t/b/2.xml.gz: dois"]
    );
}

#[test]
fn a_catalogue_follows_a_folder_of_pages() {
    let folder = with_two_books();
    let listed = || -> Vec<String> {
        let line = |row: &Row| format!("{} {}", row["id"], row["words"]);
        folder.rows("list").iter().map(line).collect()
    };
    folder.run("add t");
    folder.run("add t");
    assert_eq!(listed(), ["1 3", "2 2"]);
    assert_eq!(
        folder.exits(0, "list --format csv").1,
        "note: 2 texts, 5 words\n"
    );
    folder.write("t/b/3.xml", alto("três"));
    folder.run("add t");
    assert_eq!(listed(), ["1 3", "2 3"]);
}

#[test]
fn whole_books_and_a_few_pages_among_texts_are_not_joined() {
    let folder = Folder::new();
    for name in ["a", "b"] {
        let book = alto(name).replace("</Layout>", "<Page ID='q'/></Layout>");
        folder.write(&format!("books/{name}.xml"), book);
        folder.write(&format!("mixed/{name}.xml"), alto(name));
    }
    for name in ["c", "d", "e"] {
        folder.write(&format!("mixed/{name}.txt"), name);
    }
    assert_eq!(texts(&folder, "books").len(), 2);
    assert_eq!(texts(&folder, "mixed").len(), 5);
    folder.fails(
        "extract mixed --join",
        &["c.txt: this page is not of the same format as a.xml"],
    );
}

#[test]
fn a_tar_is_read_as_a_zip_is() {
    let folder = Folder::new();
    let (one, two) = (alto("um"), alto("dois"));
    let packed = tar(&[
        ("./x/a.txt", "rei"),
        ("x/._a.txt", "?"),
        ("1.xml", &one),
        ("2.xml", &two),
    ]);
    folder.write("t.tar", &packed);
    folder.write("t.tgz", gzip(&packed));
    folder.write("in/t.tar.gz", gzip(&packed));
    for (path, name) in [
        ("t.tar", "t.tar"),
        ("t.tgz", "t.tgz"),
        ("in", "in/t.tar.gz"),
    ] {
        let mut found = texts(&folder, path);
        found.sort();
        assert_eq!(
            found,
            [format!("{name}!x/a.txt: rei"), format!("{name}: um dois")]
        );
    }
    folder.run("add t.tgz");
    assert_eq!(folder.rows("list").len(), 2);

    folder.write("out.tar", tar(&[("../a.txt", "rei")]));
    folder.fails(
        "extract out.tar",
        &["out.tar!../a.txt: the name leads outside the tar"],
    );
    folder.write("cut.tar", &packed[..513]);
    folder.fails(
        "extract cut.tar",
        &["cut.tar: the tar cannot be read, or is cut short"],
    );
    folder.write("t.txt", &packed);
    folder.fails("extract t.txt", &["t.txt: this is a tar"]);
}

#[test]
fn documentation_among_texts_is_passed_over_unless_it_is_named() {
    let folder = Folder::new();
    for name in [
        "README.md",
        "readme_pt.txt",
        "LICENSE",
        "CITATION.cff",
        "notice.txt",
    ] {
        folder.write(&format!("t/{name}"), "palavras");
    }
    assert_eq!(texts(&folder, "t"), ["t/notice.txt: palavras"]);
    assert_eq!(
        folder
            .exits(0, "extract t")
            .1
            .matches("passed over")
            .count(),
        4
    );
    assert_eq!(texts(&folder, "t/README.md"), ["t/README.md: palavras"]);
}

#[test]
fn exports_for_other_tools_read_back_with_their_words_and_metadata() {
    let folder = Folder::new();
    folder.write(
        "s/train/old/a.txt",
        "«Era» d'el-rei, & <tu> ; 1,5 — hũa\n\nOutra vez.\n",
    );
    folder.write("s/test/old/b.txt", "Fim (enfim)!\n");
    folder.write(
        "m.csv",
        "file,title,author,year,genre,language\n\
         a.txt,\"O \"\"rei\"\" & <eu> a\\\",Ana Dias,1190-1210,fiction,pt\n\
         b.txt,Fim,Rui,1500,,gl\n",
    );
    folder.run("add s --folders part/group --metadata m.csv");
    folder.run("split own --ready-made");
    folder.run("export own --to folders");
    let read_back = |path: &str| {
        let mut rows = parse(&folder.run(&format!("extract {path} --format csv")));
        for row in &mut rows {
            row.remove("file");
        }
        rows.sort();
        rows
    };
    let expected = read_back("folders");
    assert_eq!(expected.len(), 2);
    for layout in ["vertical", "jsonl"] {
        folder.run(&format!("export own --to {layout} --as {layout}"));
        assert_eq!(read_back(layout), expected);
        std::fs::remove_file(folder.path(&format!("{layout}/manifest.csv"))).unwrap();
        assert_eq!(read_back(layout), expected);
    }
}
