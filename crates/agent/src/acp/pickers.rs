//! What the user can choose in a session. A mode holds from the next call, and the others from the
//! next turn.

use agent_client_protocol::Error as RpcError;
use berth_protocol::api::{BuiltinMode, BuiltinSettings, Settings};
use serde_json::{Value, json};

use super::{Reply, refusal};
use crate::provider::Endpoint;
use crate::session::{Choices, Session};

const USUAL_EFFORT: &str = "default";

pub fn all(Choices { model, effort, mode }: &Choices, settings: &Settings) -> Value {
    let mut models = settings.models();
    models.extend(model.clone().filter(|chosen| !models.contains(chosen)));
    let models = models.iter().map(|name| json!({ "value": name, "name": name }));
    let efforts = [USUAL_EFFORT].into_iter().chain(BuiltinSettings::EFFORTS);
    let efforts =
        efforts.map(|it| json!({ "value": it, "name": it[..1].to_uppercase() + &it[1..] }));
    let modes = json!([
        { "value": "ask", "name": "Ask", "description": "Asks before commands, and before writes outside its folder" },
        { "value": "auto", "name": "Auto", "description": "Asks only where one of your rules says so" },
    ]);
    json!([
        picker("mode", "Mode", "mode", json!(mode), modes),
        picker("model", "Model", "model", model.as_deref().unwrap_or("").into(), models.collect()),
        picker(
            "effort",
            "Effort",
            "thought_level",
            effort.as_deref().unwrap_or(USUAL_EFFORT).into(),
            efforts.collect()
        ),
    ])
}

fn picker(id: &str, name: &str, category: &str, current: Value, options: Value) -> Value {
    json!({ "id": id, "name": name, "category": category, "type": "select", "currentValue": current, "options": options })
}

/// Any model of a known provider can be named, listed or not.
pub fn choose(session: &Session, params: &Value) -> Reply {
    let settings = session.setup.settings().map_err(refusal)?;
    let value = params["value"].as_str().or(params["modeId"].as_str()).unwrap_or("");
    let wrong = |known: &str| RpcError::invalid_params().data(format!("choose one of {known}"));
    let mut choices = session.choices.borrow_mut();
    match params["configId"].as_str().unwrap_or("mode") {
        "mode" => {
            choices.mode = serde_json::from_value::<BuiltinMode>(value.into())
                .map_err(|_| wrong("ask, auto"))?
        }
        "model" => {
            choices.model =
                Endpoint::of_model(value, &settings).map(|_| Some(value.into())).map_err(refusal)?
        }
        "effort" if value == USUAL_EFFORT => choices.effort = None,
        "effort" if BuiltinSettings::EFFORTS.contains(&value) => {
            choices.effort = Some(value.to_owned())
        }
        "effort" => return Err(wrong(&BuiltinSettings::EFFORTS.join(", "))),
        _ => return Err(wrong("mode, model, effort")),
    }
    Ok(json!({ "configOptions": all(&choices, &settings) }))
}
