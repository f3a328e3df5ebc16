//! OpenAI's Responses. Nothing is stored there, so reasoning travels encrypted.

use serde_json::{Value, json};

use super::{
    Answer, Decoder, Event, Failure, Model, Request, Stop, count_of, counts_within, heard, json_of,
    list_of, text_of,
};
use crate::conversation::{Call, Image, Message, Step};

pub fn body(model: &Model, request: &Request) -> (Value, &'static str, Vec<Value>) {
    let tools = request.tools.iter().map(|it| {
        json!({ "type": "function", "name": it.name, "description": it.description, "parameters": it.schema, "strict": false })
    });
    let mut head = json!({
        "model": model.name,
        "stream": true,
        "store": false,
        "prompt_cache_key": request.conversation,
        "instructions": request.system,
        "tools": Value::from_iter(tools),
    });
    if let Some(effort) = &model.effort {
        head["reasoning"] = json!({ "effort": effort, "summary": "auto" });
        head["include"] = json!(["reasoning.encrypted_content"]);
    }
    model.link.endpoint.max_output.inspect(|&most| head["max_output_tokens"] = most.into());
    let items = request.entries.iter().flat_map(|entry| match entry.message() {
        Message::User(text, images) => vec![user(&text, images)],
        Message::Step(step) => items_of(model, step),
    });
    (head, "input", items.collect())
}

fn user(text: &str, images: &[Image]) -> Value {
    let image =
        |it: &Image| json!({ "type": "input_image", "image_url": it.url(), "detail": "auto" });
    let parts =
        [json!({ "type": "input_text", "text": text })].into_iter().chain(images.iter().map(image));
    json!({ "type": "message", "role": "user", "content": Value::from_iter(parts) })
}

fn items_of(model: &Model, step: &Step) -> Vec<Value> {
    let mut items =
        model.original_of(step).map_or_else(|| rebuilt(step), |it| list_of(it).to_vec());
    items.extend(model.results_of(step).map(
        |(id, it)| json!({ "type": "function_call_output", "call_id": id, "output": it.marked_text() }),
    ));
    // llama.cpp takes only text as a call's output.
    items.extend(step.images_apart().map(|it| user(&it.text, &it.images)));
    items
}

fn rebuilt(Step { text, calls, .. }: &Step) -> Vec<Value> {
    let content = json!([{ "type": "output_text", "text": text }]);
    let said = json!({ "type": "message", "role": "assistant", "content": content });
    let calls = calls.iter().map(|it| {
        json!({ "type": "function_call", "call_id": it.id, "name": it.name, "arguments": it.arguments })
    });
    (!text.is_empty()).then_some(said).into_iter().chain(calls).collect()
}

pub struct Stream {
    /// Of the answer, and of the whole call.
    limits: [Option<u64>; 2],
    items: Vec<Value>,
}

impl Decoder for Stream {
    fn take(&mut self, data: &str, events: &mut Vec<Event>) -> Result<Option<Answer>, Failure> {
        let event = json_of(data)?;
        let (delta, response) = (&event["delta"], &event["response"]);
        match text_of(&event["type"]).trim_start_matches("response.") {
            "output_text.delta" | "refusal.delta" => events.extend(heard(delta, Event::Text)),
            "reasoning_summary_text.delta" | "reasoning_text.delta" => {
                events.extend(heard(delta, Event::Thought))
            }
            "reasoning_summary_part.done" => events.push(Event::Thought("\n\n".to_owned())),
            "function_call_arguments.delta" => events.extend(heard(delta, |_| Event::Progress)),
            "created" | "output_item.added" => events.push(Event::Progress),
            "output_item.done" => {
                self.items.push(event["item"].clone());
                events.push(Event::Progress);
            }
            "error" => return Err(Failure::within_stream(&event)),
            closing @ ("completed" | "incomplete" | "failed") => {
                events.push(usage_in(&response["usage"]));
                let stop = stop_of(closing, response)?;
                let is_cut = stop == Stop::Finished && self.has_met_limit(&response["usage"]);
                return self.finish(if is_cut { Stop::Length } else { stop }, response).map(Some);
            }
            _ => {}
        }
        Ok(None)
    }
}

fn usage_in(usage: &Value) -> Event {
    let details = &usage["input_tokens_details"];
    Event::Usage(counts_within(
        count_of(&usage["input_tokens"]),
        count_of(&details["cached_tokens"]),
        count_of(&details["cache_write_tokens"]),
        count_of(&usage["output_tokens"]),
    ))
}

/// Some servers close every stream as completed, and tell the truth only in its status.
fn stop_of(closing: &str, response: &Value) -> Result<Stop, Failure> {
    let status = response["status"].as_str().filter(|_| closing == "completed").unwrap_or(closing);
    match (status, text_of(&response["incomplete_details"]["reason"])) {
        ("completed", _) => Ok(Stop::Finished),
        ("failed", _) => Err(Failure::within_stream(&response["error"])),
        (_, "max_output_tokens") => Ok(Stop::Length),
        (_, "content_filter") => Ok(Stop::Refused),
        (status, reason) => Err(Failure::unknown_stop(format!("{status} {reason}").trim())),
    }
}

impl Stream {
    pub fn new(model: &Model) -> Self {
        Self { limits: [model.link.endpoint.max_output, model.abilities.window], items: Vec::new() }
    }

    /// llama.cpp calls an answer completed that it has cut at a limit.
    fn has_met_limit(&self, usage: &Value) -> bool {
        let [input, output] = ["input_tokens", "output_tokens"].map(|it| count_of(&usage[it]));
        self.limits
            .iter()
            .zip([output, input + output])
            .any(|(limit, used)| limit.is_some_and(|it| used >= it))
    }

    fn finish(&mut self, mut stop: Stop, response: &Value) -> Result<Answer, Failure> {
        let mut items = match list_of(&response["output"]) {
            whole if whole.len() > self.items.len() => whole.to_vec(),
            _ => std::mem::take(&mut self.items),
        };
        let (mut text, mut calls) = (String::new(), Vec::new());
        for item in &mut items {
            if item["type"] == "function_call" {
                let (name, arguments) = (text_of(&item["name"]), text_of(&item["arguments"]));
                let call = Call::new(item["call_id"].as_str(), name, arguments);
                item["call_id"] = call.original_id().into();
                item["arguments"] = call.arguments.as_str().into();
                calls.push(call);
            }
            for part in list_of(&item["content"]).iter().filter(|_| item["type"] == "message") {
                text.extend([text_of(&part["text"]), text_of(&part["refusal"])]);
                stop = if part["type"] == "refusal" { Stop::Refused } else { stop };
            }
        }
        // An item that only refers to stored reasoning is refused, and so are those that follow it.
        let is_reference = |item: &Value| {
            item["type"] == "reasoning"
                && text_of(&item["encrypted_content"]).is_empty()
                && list_of(&item["content"]).is_empty()
        };
        let can_go_back = stop == Stop::Finished && !items.iter().any(is_reference);
        Ok(Answer { stop, text, calls, original: can_go_back.then(|| items.into()) })
    }
}
