//! What the model is told of each tool. Every word here is paid for in every request.

use serde_json::{Map, Value, json};

use crate::provider::Tool;

pub fn built_in() -> Vec<Tool> {
    vec![
        tool(
            "read",
            "Reads a text file or an image. offset is the first line, from 1.",
            &[("path", "string")],
            &[("offset", "integer"), ("limit", "integer")],
        ),
        tool(
            "list",
            "Lists a folder; with glob, all matching files below it that git does not ignore.",
            &[],
            &[("path", "string"), ("glob", "string")],
        ),
        tool(
            "search",
            "Finds lines that match a regular expression, in files that git does not ignore.",
            &[("pattern", "string")],
            &[("path", "string"), ("glob", "string")],
        ),
        tool(
            "edit",
            "Replaces old, which must occur exactly once unless all is set, with new.",
            &[("path", "string"), ("old", "string"), ("new", "string")],
            &[("all", "boolean")],
        ),
        tool(
            "write",
            "Creates or replaces a file. Write a large one in parts, with append.",
            &[("path", "string"), ("content", "string")],
            &[("append", "boolean")],
        ),
        tool(
            "shell",
            "Runs a bash command in a new shell with no input, for at most timeout seconds (600), then ends all \
             that it started. With background it runs on as a job, and you are told when it ends.",
            &[("command", "string")],
            &[("timeout", "integer"), ("background", "boolean")],
        ),
        tool(
            "job",
            "Waits for a job to end, or stops it.",
            &[("id", "integer")],
            &[("stop", "boolean")],
        ),
    ]
}

type Parameters<'a> = &'a [(&'a str, &'a str)];

fn tool(name: &str, description: &str, required: Parameters, optional: Parameters) -> Tool {
    let property = |&(name, kind): &(&str, &str)| (name.to_owned(), json!({ "type": kind }));
    let properties: Map<_, _> = required.iter().chain(optional).map(property).collect();
    let required = Value::from_iter(required.iter().map(|&(name, _)| name));
    let schema = json!({ "type": "object", "properties": properties, "required": required });
    Tool { name: name.to_owned(), description: description.to_owned(), schema }
}
