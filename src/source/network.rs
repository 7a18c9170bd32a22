//! The settings for fetching, and where downloads are kept.

use crate::Result;

/// How remote sources are reached.
#[derive(Clone, Debug, Default)]
pub struct Network {
    /// Your e-mail address or web page. It is sent with each request, as the sources ask.
    pub contact: Option<String>,
    /// A server to ask in place of the source's own. No other is then contacted.
    pub mirror: Option<String>,
    /// Use only what the catalogue already holds.
    pub offline: bool,
    /// Ask again for what the catalogue already holds.
    pub refresh: bool,
    /// Seconds between requests to a host; by default, what the source asks for.
    pub delay: Option<f64>,
    /// Seconds to wait for a server that has gone silent; by default, 30.
    pub timeout: Option<f64>,
}

/// Where replies are kept, by the source's own address for them.
#[cfg_attr(not(feature = "network"), expect(dead_code))]
pub(crate) trait Store {
    /// The bytes from this address, if they are held.
    fn download(&self, address: &str) -> Result<Option<Vec<u8>>>;
    /// Keeps a whole, checked reply.
    fn store_download(&self, address: &str, bytes: &[u8]) -> Result<()>;
}
