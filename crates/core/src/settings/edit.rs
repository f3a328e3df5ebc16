//! Changing one setting in the file's text, with every comment kept.

use berth_protocol::api::PriceSettings;
use serde_json::Value as Json;
use toml_edit::{Array, Document, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::lists;

/// Null removes the setting. `None` if the text is no TOML, or cannot hold that key or value.
pub fn changed(text: &str, key: &[String], value: &Json) -> Option<String> {
    let parsed = Document::parse(text).ok()?;
    if let [section, _name] = key
        && (section == "prices"
            || (["providers", "machines"].contains(&&**section) && value.is_null()))
    {
        return with_table(text, key, value);
    }
    let key = as_written(parsed.as_item(), key);
    if find(parsed.as_item(), &key).is_some_and(Item::is_table_like) {
        return None;
    }
    if value.is_null() {
        return without_its_line(&parsed, &key).or_else(|| without_key(parsed.into_mut(), &key));
    }
    let value = toml_value(value)?;
    // The editor would put a new table above the comments that end the file.
    let is_new = parsed.is_empty() || find(parsed.as_item(), key.split_last()?.1).is_none();
    let appended =
        with_value(DocumentMut::new(), &key, value.clone())
            .map(|table| {
                if text.trim().is_empty() {
                    table
                } else {
                    format!("{}\n\n{table}", text.trim_end())
                }
            })
            .filter(|appended| is_new && Document::parse(appended).is_ok());
    appended.or_else(|| with_value(parsed.into_mut(), &key, value))
}

/// A model's prices are valid only together, so they are set and removed as one.
fn with_table(text: &str, key: &[String], value: &Json) -> Option<String> {
    if value.is_null() {
        return without_table(text.parse().ok()?, key);
    }
    let Json::Object(mut fields) = serde_json::to_value(PriceSettings::default()).ok()? else {
        return None;
    };
    fields.values_mut().for_each(|field| *field = Json::Null);
    fields.extend(value.as_object()?.clone());
    let set = |text: String, (name, value): (String, Json)| {
        changed(&text, &[key, &[name]].concat(), &value)
    };
    fields.into_iter().try_fold(text.to_owned(), set)
}

/// The comments above it may be about the whole file, so they stay.
fn without_table(document: DocumentMut, key: &[String]) -> Option<String> {
    let key = Vec::from_iter(key.iter().map(String::as_str));
    let above =
        find(document.as_item(), &key).and_then(|it| it.as_table()?.decor().prefix()?.as_str());
    let above = above.filter(|it| it.contains('#')).unwrap_or("").to_owned();
    let (before, after) = (document.to_string(), without_key(document, &key)?);
    let place = before.find(&above).filter(|&at| after.get(..at) == before.get(..at));
    let (start, end) = after.split_at(place.unwrap_or(after.len()));
    Some([start, &above, end].concat())
}

fn find<'a>(root: &'a Item, key: &[&str]) -> Option<&'a Item> {
    key.iter().try_fold(root, |item, name| item.get(name))
}

/// A command such as `task.new` may stand in the file as a table and a key.
fn as_written<'a>(root: &Item, key: &'a [String]) -> Vec<&'a str> {
    let split: Vec<&str> = key.iter().flat_map(|name| name.split('.')).collect();
    match find(root, &split) {
        Some(_) => split,
        None => key.iter().map(String::as_str).collect(),
    }
}

fn with_value(mut document: DocumentMut, key: &[&str], mut new: Value) -> Option<String> {
    let (last, tables) = key.split_last()?;
    let table =
        tables.iter().try_fold(document.as_item_mut(), table_within)?.as_table_like_mut()?;
    match table.get_mut(last).and_then(Item::as_value_mut) {
        Some(old) => {
            if let (Value::Array(old), Value::Array(new)) = (&*old, &mut new) {
                lists::carry_comments(old, new);
            }
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        None => drop(table.insert(last, new.into())),
    }
    Some(document.to_string())
}

fn table_within<'a>(parent: &'a mut Item, name: &&str) -> Option<&'a mut Item> {
    let mut table = Table::new();
    table.set_implicit(true);
    let new = if parent.is_inline_table() { InlineTable::new().into() } else { table.into() };
    Some(parent.as_table_like_mut()?.entry(name).or_insert(new))
}

/// Cuts the text itself, since the editor would take the comments around the key with it.
fn without_its_line(document: &Document<&str>, key: &[&str]) -> Option<String> {
    let item = key.iter().try_fold(document.as_item(), |item, name| item.as_table()?.get(name))?;
    let (text, span) = (document.raw(), item.as_value()?.span()?);
    let start = text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
    let rest = text[span.end..].trim_start_matches([' ', '\t']);
    let value: Value = text[span].parse().ok()?;
    let inner = value.as_array().map(lists::comment_lines).unwrap_or_default();
    Some([&text[..start], &inner, rest.strip_prefix('\n').unwrap_or(rest)].concat())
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
            (
                list,
                "stop spare",
                json!(["z", "a", "c"]),
                "[stop]\nspare = [\n  \"z\",\n  \"a\", # one\n  \"c\",\n  # two\n]\n".into(),
            ),
            (list, "stop spare", json!(null), "[stop]\n# one\n# two\n".into()),
            (
                "# Top\n[prices.a]\ninput = 1\n[git]\n",
                "prices a",
                json!(null),
                "# Top\n[git]\n".into(),
            ),
            ("[git]\n# a = 1", "core b", json!(2), "[git]\n# a = 1\n\n[core]\nb = 2\n".into()),
        ] {
            let key: Vec<String> = key.split(' ').map(str::to_owned).collect();
            assert_eq!(changed(text, &key, &value).unwrap(), expected);
        }
        for value in [json!(null), json!("x")] {
            assert_eq!(changed(size, &["terminal".into()], &value), None);
        }
    }
}
