use super::*;

#[cfg(not(feature = "network"))]
#[test]
fn a_remote_source_says_that_the_build_has_no_network() {
    for name in ["gutenberg", LIST] {
        let message = provider(name).err().unwrap().to_string();
        assert!(message.contains("has no network"), "{message}");
    }
    assert!(Network::sources().is_empty());
}

#[cfg(feature = "network")]
mod with_network {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;
    use std::time::{Duration, Instant};

    use super::*;
    use crate::Progress;
    use crate::model::metadata::Scheme;

    struct NoStore;

    impl Store for NoStore {
        fn download(&self, _: &str) -> Result<Option<Vec<u8>>> {
            Ok(None)
        }

        fn store_download(&self, _: &str, _: &[u8]) -> Result<()> {
            Ok(())
        }
    }

    struct CancelAt(Instant);

    impl Progress for CancelAt {
        fn is_cancelled(&self) -> bool {
            Instant::now() > self.0
        }
    }

    /// A mirror on loopback that gives every request this status and these headers, or no reply.
    fn mirror(head: Option<&'static str>) -> Network {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let mut kept_open = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines();
                lines.map_while(Result::ok).find(String::is_empty);
                if let Some(head) = head {
                    let rest = "Content-Length: 0\r\nConnection: close\r\n\r\n";
                    write!(stream, "HTTP/1.1 {head}\r\n{rest}").unwrap();
                }
                kept_open.push(stream);
            }
        });
        Network {
            mirror: Some(address),
            ..Network::default()
        }
    }

    fn fetch_listed(
        name: &str,
        network: &Network,
        progress: &dyn Progress,
    ) -> Result<Vec<Result<File>>> {
        let scheme = Scheme::default();
        let request = Request {
            ids: vec![name.to_owned()],
            ..Request::default()
        };
        files(
            LIST,
            &request,
            &Context::new(network, &NoStore, &scheme, progress)?,
        )
    }

    #[test]
    fn providers_are_found_by_name_and_the_list_is_not_offered() {
        assert_eq!(provider("GutenBerg").unwrap().name(), "gutenberg");
        assert_eq!(provider(LIST).unwrap().name(), LIST);
        let message = remote_provider(LIST).err().unwrap().to_string();
        assert!(message.contains("csnag, gutenberg,"), "{message}");
        let mut names: Vec<&str> = providers().iter().map(|one| one.name()).collect();
        names.dedup();
        assert_eq!(names.len(), providers().len());
    }

    #[test]
    fn a_key_that_a_source_would_ignore_is_refused() {
        let network = mirror(Some("404 X"));
        let scheme = Scheme::default();
        let context = Context::new(&network, &NoStore, &scheme, &()).unwrap();
        let query = Query {
            genre: Some("fiction".to_owned()),
            ..Query::default()
        };
        let refusal = find("tei", "", &query, &context);
        assert!(matches!(refusal, Err(Error::Setting(message)) if message.contains("by genre")));
    }

    #[test]
    fn a_failing_server_is_a_network_error_whatever_the_source() {
        for name in ["gutenberg/1", "wikisource-pt/A/B", "csnag/1", "osta/a.txt"] {
            let files = fetch_listed(name, &mirror(Some("400 X")), &()).unwrap();
            assert!(matches!(files[..], [Err(Error::Network { .. })]), "{name}");
        }
        let files = fetch_listed("gutenberg/1", &mirror(Some("404 X")), &()).unwrap();
        assert!(matches!(files[..], [Err(Error::NotFound(_))]));
    }

    #[test]
    fn every_kind_of_wait_can_be_cancelled() {
        let silent = mirror(None);
        let busy = mirror(Some("429 X\r\nRetry-After: 200"));
        let slow = Network {
            delay: Some(200.0),
            ..mirror(Some("404 X"))
        };
        for network in [silent, busy, slow] {
            let cancel = CancelAt(Instant::now() + Duration::from_millis(500));
            let outcome = fetch_listed("gutenberg/1", &network, &cancel);
            assert!(matches!(outcome, Err(Error::Cancelled)));
            assert!(cancel.0.elapsed() < Duration::from_secs(10));
        }
    }
}
