//! The sample texts that are built into the program, by the names of their folders in `data/`.

use super::files::File;
use super::provider::register;
use super::{Context, Provider, Request};
use crate::Result;
use crate::built_in::DATA;
use crate::error::refuse;

pub(crate) const NAME: &str = "built-in";

struct BuiltIn;

register!(BuiltIn);

impl Provider for BuiltIn {
    fn name(&self) -> &'static str {
        NAME
    }

    fn about(&self) -> &'static str {
        "The sample texts"
    }

    fn is_remote(&self) -> bool {
        false
    }

    fn files(&self, request: &Request, _: &Context) -> Result<Vec<Result<File>>> {
        let mut files = Vec::new();
        for id in &request.ids {
            let Some(folder) = DATA.get_dir(id) else {
                refuse!(NotFound, "no texts called `{id}` are built in");
            };
            for file in folder.files() {
                let name = file.path().strip_prefix(id).unwrap_or(file.path());
                let name = name.display().to_string();
                let origin = format!("built-in:{id}/{name}");
                files.push(Ok(File::in_memory(origin, name, file.contents().into())));
            }
        }
        Ok(files)
    }
}
