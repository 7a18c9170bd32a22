//! The files in a zip or a tar.

use std::io::Cursor;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Content, File, Local, is_litter};
use crate::Result;
use crate::archive::{Archive, gzip, tar};
use crate::model::text::nfc;

/// The most that one zip may unpack to, in bytes: twice the whole of EEBO-TCP.
const MAX_UNPACKED: u64 = 16_000_000_000;

struct Member {
    path: String,
    size: u64,
    content: Content,
}

/// The files in an archive. If that lies `in_folder`, its own name goes before theirs.
pub(crate) fn members(archive: &File, in_folder: bool) -> Result<Vec<Result<File>>> {
    let listed = if archive.is_archive() && !archive.has_extension("zip") {
        in_tar(archive)?
    } else {
        in_zip(archive)?
    };
    let mut files = Vec::new();
    let mut bearers: HashMap<String, usize> = HashMap::default();
    for member in listed {
        let member = match member {
            Ok(member) => member,
            Err(fault) => {
                files.push(Err(fault));
                continue;
            }
        };
        if member
            .path
            .split('/')
            .any(|step| step != "." && is_litter(step))
        {
            continue;
        }
        let path = nfc(member.path.trim_start_matches("./")).into_owned();
        let name = if in_folder {
            format!("{}/{path}", archive.name)
        } else {
            path.clone()
        };
        // Two members' paths may differ only in how they are written.
        let count = bearers.entry(path.clone()).or_default();
        *count += 1;
        let unique = if *count == 1 {
            path.clone()
        } else {
            format!("{path}//{count}")
        };
        let origin = format!("{}!{unique}", archive.origin);
        files.push(Ok(File {
            shown: format!("{}!{path}", archive.shown),
            local: archive.local.clone().map(|archive| Local {
                member: Some(unique),
                ..archive
            }),
            ..File::new(origin, name, member.size, member.content)
        }));
    }
    Ok(files)
}

fn in_zip(zip: &File) -> Result<Vec<Result<Member>>> {
    let bytes = Cursor::new(Arc::from(zip.read(None)?));
    let mut archive = Archive::open(&zip.shown, bytes, MAX_UNPACKED)?;
    let members = archive.members().into_iter().map(|member| {
        member.map(|member| Member {
            path: member.path,
            size: member.size,
            content: Content::Member(archive.clone(), member.index),
        })
    });
    Ok(members.collect())
}

/// A packed tar can be read only from its start, so it is held unpacked.
fn in_tar(file: &File) -> Result<Vec<Result<Member>>> {
    let bytes = Arc::new(gzip::unpacked(&file.shown, file.read(None)?)?.into_owned());
    let members = tar::members(&file.shown, &bytes)?
        .into_iter()
        .map(|member| {
            member.map(|member| Member {
                path: member.path,
                size: member.range.len() as u64,
                content: Content::Part(bytes.clone(), member.range),
            })
        });
    Ok(members.collect())
}
