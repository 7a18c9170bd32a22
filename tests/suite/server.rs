//! A web server on loopback that can misbehave.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub enum Reply {
    File(Vec<u8>),
    /// A status, and header lines.
    Status(u16, String),
    /// Half of the file, and then the connection closes.
    Cut(Vec<u8>),
    Stall,
}

impl Reply {
    pub fn of(content: Option<impl AsRef<[u8]>>) -> Self {
        content.map_or(Self::Status(404, String::new()), |content| {
            Self::File(content.as_ref().to_vec())
        })
    }
}

pub struct Server {
    pub address: String,
    /// Each request's path and headers.
    requests: Arc<Mutex<Vec<(String, String)>>>,
}

impl Server {
    /// `answer` gets the path with its query, and how often that was asked for before.
    pub fn start(answer: impl Fn(&str, usize) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            address: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let (requests, answer) = (server.requests.clone(), Arc::new(answer));
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (requests, answer) = (requests.clone(), answer.clone());
                std::thread::spawn(move || {
                    let head: Vec<String> = BufReader::new(&stream)
                        .lines()
                        .map_while(Result::ok)
                        .take_while(|line| !line.is_empty())
                        .collect();
                    let path = head.first()?.split(' ').nth(1)?.to_owned();
                    let before = requests
                        .lock()
                        .ok()?
                        .iter()
                        .filter(|(asked, _)| *asked == path)
                        .count();
                    requests.lock().ok()?.push((path.clone(), head.join("\n")));
                    let (status, headers, length, body) = match answer(&path, before) {
                        Reply::File(body) => (200, String::new(), body.len(), body),
                        Reply::Status(status, headers) => (status, headers, 0, Vec::new()),
                        Reply::Cut(body) => (
                            200,
                            String::new(),
                            body.len(),
                            body[..body.len() / 2].to_vec(),
                        ),
                        Reply::Stall => {
                            std::thread::sleep(Duration::from_secs(3));
                            return None;
                        }
                    };
                    let head = format!(
                        "HTTP/1.1 {status} X\r\n{headers}\
                         Content-Length: {length}\r\nConnection: close\r\n\r\n"
                    );
                    stream.write_all(&[head.as_bytes(), &body].concat()).ok()
                });
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<(String, String)> {
        self.requests.lock().unwrap().clone()
    }
}

pub fn zip<N: AsRef<str>, C: AsRef<[u8]>>(files: impl IntoIterator<Item = (N, C)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(
            name.as_ref(),
            zip::write::SimpleFileOptions::default().compression_level(Some(1)),
        )
        .unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
