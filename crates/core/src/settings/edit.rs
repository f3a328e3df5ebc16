//! Changing one setting in the file's text, with every comment kept.

use serde_json::Value as Json;
use toml_edit::{Array, Document, DocumentMut, Item, RawString, Table, TableLike, Value};

/// Null removes the setting. `None` if the text is no TOML, or cannot hold that key or value.
pub fn changed(text: &str, key: &[String], value: &Json) -> Option<String> {
    let parsed = Document::parse(text).ok()?;
    let key = as_written(parsed.as_item(), key);
    if value.is_null() {
        return without_its_line(&parsed, &key).or_else(|| without_key(parsed.into_mut(), &key));
    }
    let mut document = parsed.into_mut();
    // In a file of comments alone, what is new belongs below them.
    let comments = if document.is_empty() { take_trailing(&mut document) } else { String::new() };
    let (last, tables) = key.split_last()?;
    let table = tables.iter().try_fold(document.as_item_mut(), table_within)?;
    set(table.as_table_like_mut()?, last, toml_value(value)?);
    Some(comments + &document.to_string())
}

/// A command such as `task.new` may stand in the file as a table and a key.
fn as_written<'a>(root: &Item, key: &'a [String]) -> Vec<&'a str> {
    let split: Vec<&str> = key.iter().flat_map(|name| name.split('.')).collect();
    match split.iter().try_fold(root, |item, name| item.get(name)) {
        Some(_) => split,
        None => key.iter().map(String::as_str).collect(),
    }
}

fn take_trailing(document: &mut DocumentMut) -> String {
    let comments = document.trailing().as_str().unwrap_or("").trim_end().to_owned();
    document.set_trailing("");
    if comments.is_empty() { comments } else { comments + "\n\n" }
}

fn table_within<'a>(parent: &'a mut Item, name: &&str) -> Option<&'a mut Item> {
    let mut table = Table::new();
    table.set_implicit(true);
    let new = match parent.is_inline_table() {
        true => Item::Value(table.into_inline_table().into()),
        false => Item::Table(table),
    };
    Some(parent.as_table_like_mut()?.entry(name).or_insert(new))
}

fn set(table: &mut dyn TableLike, name: &str, mut new: Value) {
    match (table.get_mut(name).and_then(Item::as_value_mut), &new) {
        (Some(Value::Array(old)), Value::Array(wanted)) => update_list(old, wanted),
        (Some(old), _) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (None, _) => drop(table.insert(name, new.into())),
    }
}

/// Entries that stay are not rewritten, and the comments around those that go are kept.
fn update_list(list: &mut Array, wanted: &Array) {
    let mut wanted = wanted.iter().peekable();
    let mut comments = String::new();
    for mut entry in list.clone() {
        list.remove(0);
        if wanted
            .next_if(|next| next.as_str().is_some() && next.as_str() == entry.as_str())
            .is_none()
        {
            comments += &comments_in(entry.decor().prefix());
            comments += &comments_in(entry.decor().suffix());
            continue;
        }
        let prefix = entry.decor().prefix().and_then(RawString::as_str).unwrap_or("").to_owned();
        entry.decor_mut().set_prefix(std::mem::take(&mut comments) + &prefix);
        list.push_formatted(entry);
    }
    wanted.cloned().for_each(|mut entry| {
        entry.decor_mut().clear();
        list.push_formatted(entry);
    });
    list.set_trailing(comments + list.trailing().as_str().unwrap_or(""));
}

fn comments_in(blank: Option<&RawString>) -> String {
    let blank = blank.and_then(RawString::as_str).filter(|blank| blank.contains('#'));
    blank.map_or_else(String::new, |blank| blank.trim_end().to_owned() + "\n")
}

/// Cuts the text itself, since the editor would take the comments around the key with it.
fn without_its_line(document: &Document<&str>, key: &[&str]) -> Option<String> {
    let item = key.iter().try_fold(document.as_item(), |item, name| item.as_table()?.get(name))?;
    let (text, span) = (document.raw(), item.as_value()?.span()?);
    let start = text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
    let rest = text[span.end..].trim_start_matches([' ', '\t']);
    Some([&text[..start], rest.strip_prefix('\n').unwrap_or(rest)].concat())
}

fn without_key(mut document: DocumentMut, key: &[&str]) -> Option<String> {
    let (last, tables) = key.split_last()?;
    let root: &mut dyn TableLike = document.as_table_mut();
    let table =
        tables.iter().try_fold(root, |table, name| table.get_mut(name)?.as_table_like_mut());
    table.map(|table| table.remove(last));
    Some(document.to_string())
}

fn toml_value(value: &Json) -> Option<Value> {
    Some(match value {
        Json::Bool(switch) => (*switch).into(),
        Json::Number(number) => {
            number.as_i64().map(Value::from).or(number.as_f64().map(Value::from))?
        }
        Json::String(text) => text.into(),
        Json::Array(entries) => entries.iter().map(toml_value).collect::<Option<Array>>()?.into(),
        Json::Null | Json::Object(_) => return None,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_change_touches_its_own_value_and_no_comment() {
        let size = "# Mine\n[terminal]\n# Big\nfont_size  = 15 # eyes\nrenderer = 'dom'\n";
        let list = "[stop]\nspare = [\n  'a', # one\n  'b', # two\n  'c',\n]\n";
        for (text, key, value, expected) in [
            (size, "terminal font_size", json!(16), size.replace("15", "16")),
            (size, "terminal font_size", json!(null), size.replace("font_size  = 15 ", "")),
            (size, "terminal renderer", json!(null), size.replace("renderer = 'dom'\n", "")),
            (size, "git timeout_seconds", json!(null), size.into()),
            (
                size,
                "editor in_terminal",
                json!(true),
                format!("{size}\n[editor]\nin_terminal = true\n"),
            ),
            (
                "# Only\n",
                "agents a label",
                json!("A"),
                "# Only\n\n[agents.a]\nlabel = \"A\"\n".into(),
            ),
            (
                "[keys]\ntask.new = 'a'\n",
                "keys task.new",
                json!("b"),
                "[keys]\ntask.new = \"b\"\n".into(),
            ),
            ("", "keys task.new", json!([]), "[keys]\n\"task.new\" = []\n".into()),
            ("git = { a = 1, b = 2 } # c\n", "git a", json!(null), "git = { b = 2 } # c\n".into()),
            (list, "stop spare", json!(["a", "c"]), list.replace("  'b',", "")),
        ] {
            let key: Vec<String> = key.split(' ').map(str::to_owned).collect();
            assert_eq!(changed(text, &key, &value).unwrap(), expected);
        }
    }
}
