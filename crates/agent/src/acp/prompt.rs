//! A prompt's blocks, as one text and its images.

use agent_client_protocol::Error as RpcError;
use agent_client_protocol::v1::schema::{ContentBlock, EmbeddedResourceResource};
use url::Url;

use crate::conversation::{Content, Image};

/// A file that is only mentioned is named, and not read, so that the rules decide and it counts once.
pub fn content_of(blocks: Vec<ContentBlock>) -> Result<Content, RpcError> {
    let (mut texts, mut images) = (Vec::new(), Vec::new());
    for block in blocks {
        match block {
            ContentBlock::Text(it) => texts.push(it.text),
            ContentBlock::Image(it) => {
                images.push(Image { mime_type: it.mime_type, data: it.data })
            }
            ContentBlock::ResourceLink(it) => {
                texts.push(format!("[Mentioned: {}]", place(&it.uri)))
            }
            ContentBlock::Resource(it) => match it.resource {
                EmbeddedResourceResource::TextResourceContents(it) => {
                    texts.push(format!("[From {}:]\n{}", place(&it.uri), it.text))
                }
                _ => return Err(unusable("a binary file cannot be part of a prompt")),
            },
            _ => return Err(unusable("a prompt can have only text, images and files")),
        }
    }
    match texts.join("\n") {
        text if text.trim().is_empty() && images.is_empty() => Err(unusable("the prompt is empty")),
        text => Ok(Content { text, images }),
    }
}

fn place(uri: &str) -> String {
    let path = Url::parse(uri).ok().and_then(|it| it.to_file_path().ok());
    path.map_or_else(|| uri.to_owned(), |it| it.display().to_string())
}

fn unusable(why: &str) -> RpcError {
    RpcError::invalid_params().data(why)
}
