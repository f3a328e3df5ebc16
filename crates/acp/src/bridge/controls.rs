//! Pickers and commands. ACP has had three ways to offer a choice, and agents use them all.

use agent_client_protocol::Error as RpcError;
use agent_client_protocol::v1::schema::{
    AvailableCommand, AvailableCommandInput, SessionConfigKind, SessionConfigOption,
    SessionConfigSelectOptions, SetSessionConfigOptionRequest, SetSessionModeRequest,
};
use berth_protocol::api::{AgentOptions, Controls, Picker, PickerValue, SlashCommand};
use berth_protocol::brief::shortened;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Bridge;
use super::agent::Purpose;
use super::updates::describe;
use crate::Note;

pub const MODE: &str = "mode";
pub const MODEL: &str = "model";
pub const EFFORT: &str = "thought_level";
/// The ids of pickers that are no options of the agent's configuration.
const OWN_MODES: &str = "session/set_mode";
const OWN_MODELS: &str = "session/set_model";
const MOST_PICKERS: usize = 32;
const MOST_ENTRIES: usize = 2000;

#[derive(Default)]
pub struct Offered {
    pub controls: Controls,
    reported: AgentOptions,
}

impl Offered {
    fn find(&self, wanted: &str) -> Option<&Picker> {
        let mut pickers = self.controls.pickers.iter();
        let by_id = pickers.clone().find(|picker| picker.id == wanted);
        by_id.or_else(|| pickers.find(|picker| picker.category.as_deref() == Some(wanted)))
    }

    pub fn current(&self, category: &str) -> Option<String> {
        self.find(category).map(|picker| picker.current.clone()).filter(|it| !it.is_empty())
    }

    pub fn category_of<'a>(&'a self, picker: &'a str) -> &'a str {
        self.find(picker).and_then(|picker| picker.category.as_deref()).unwrap_or(picker)
    }
}

impl Bridge {
    fn change_controls(&mut self, change: impl FnOnce(&mut Controls)) {
        let before = self.controls.controls.clone();
        change(&mut self.controls.controls);
        if self.controls.controls != before {
            self.record.store.set_controls(&self.controls.controls);
            self.report_choices();
        }
    }

    pub(super) fn offer_images(&mut self, takes_images: bool) {
        self.change_controls(|controls| controls.takes_images = takes_images);
    }

    pub(super) fn offer_commands(&mut self, commands: &[AvailableCommand]) {
        let commands = commands.iter().take(MOST_ENTRIES).map(|command| SlashCommand {
            name: shortened(&command.name),
            description: shortened(&command.description),
            hint: match &command.input {
                Some(AvailableCommandInput::Unstructured(input)) => Some(shortened(&input.hint)),
                _ => None,
            },
        });
        self.change_controls(|controls| controls.commands = commands.collect());
    }

    /// From a reply or an update, whichever of the three it has.
    pub(super) fn take_pickers(&mut self, message: &Value) {
        let configured = message["configOptions"].as_array().map(|options| {
            let options = options.iter().filter_map(|it| SessionConfigOption::deserialize(it).ok());
            options.filter_map(picker).take(MOST_PICKERS).collect::<Vec<_>>()
        });
        let modes = own_picker(OWN_MODES, MODE, "Mode", &message["modes"], "id");
        let models = own_picker(OWN_MODELS, MODEL, "Model", &message["models"], "modelId");
        self.change_controls(|Controls { pickers, .. }| {
            let is_own = |picker: &Picker| [OWN_MODES, OWN_MODELS].contains(&picker.id.as_str());
            let (own, earlier): (Vec<_>, _) = std::mem::take(pickers).into_iter().partition(is_own);
            *pickers = configured.unwrap_or(earlier);
            for picker in modes.into_iter().chain(models).chain(own) {
                if pickers.iter().all(|other| other.category != picker.category) {
                    pickers.push(picker);
                }
            }
        });
    }

    pub(super) fn set_current(&mut self, wanted: &str, value: &str) {
        let id = self.controls.find(wanted).map(|picker| picker.id.clone());
        self.change_controls(|controls| {
            let pickers = controls.pickers.iter_mut().filter(|it| Some(&it.id) == id.as_ref());
            pickers.for_each(|picker| picker.current = shortened(value));
        });
    }

    /// Returns whether the agent had to be asked.
    pub(super) fn choose(&mut self, wanted: &str, value: &str) -> Result<bool, String> {
        let none = || format!("The agent offers no choice of {}.", wanted.replace('_', " "));
        let Picker { id, current, .. } = self.controls.find(wanted).ok_or_else(none)?;
        if current == value {
            return Ok(false);
        }
        let (session, value) = (self.opening.conversation.clone(), value.to_owned());
        let purpose = Purpose::Choose { picker: id.clone(), value: value.clone() };
        match id.as_str() {
            OWN_MODES => self.agent.ask(purpose, &SetSessionModeRequest::new(session, value)),
            OWN_MODELS => {
                let params = json!({ "sessionId": session, "modelId": value });
                self.agent.ask_by_name(purpose, OWN_MODELS, &params)
            }
            _ => {
                let request =
                    SetSessionConfigOptionRequest::new(session, id.clone(), value.as_str());
                self.agent.ask(purpose, &request)
            }
        }
        Ok(true)
    }

    pub(super) fn choose_or_say(&mut self, picker: &str, value: &str) {
        if let Err(why) = self.choose(picker, value) {
            self.refuse_choice(picker, value, &why);
        }
    }

    pub(super) fn chosen(&mut self, picker: &str, value: &str, reply: Result<Value, RpcError>) {
        match reply {
            Ok(reply) => {
                self.set_current(picker, value);
                self.take_pickers(&reply);
            }
            Err(error) if self.refuse_choice(picker, value, &describe(&error)) => return,
            Err(_) => {}
        }
        if !self.opening.is_ready {
            self.choose_next();
        }
    }

    /// For a resume, and for children.
    pub(super) fn report_choices(&mut self) {
        let [model, effort, mode] = [MODEL, EFFORT, MODE].map(|it| self.controls.current(it));
        let options = AgentOptions { model, effort, mode, ..AgentOptions::default() };
        if self.opening.is_ready && options != self.controls.reported {
            self.controls.reported = options.clone();
            self.host.note(&Note::Chosen { options });
        }
    }
}

fn picker(option: SessionConfigOption) -> Option<Picker> {
    let SessionConfigKind::Select(select) = option.kind else { return None };
    let values = match select.options {
        SessionConfigSelectOptions::Ungrouped(values) => values,
        SessionConfigSelectOptions::Grouped(groups) => {
            groups.into_iter().flat_map(|group| group.options).collect()
        }
        _ => return None,
    };
    let values = values.iter().take(MOST_ENTRIES);
    let category = serde_json::to_value(option.category).ok();
    Some(Picker {
        id: shortened(&option.id.to_string()),
        name: shortened(&option.name),
        category: category.and_then(|word| word.as_str().map(shortened)),
        current: shortened(&select.current_value.to_string()),
        values: values
            .map(|it| value(&it.value.to_string(), &it.name, it.description.as_deref()))
            .collect(),
    })
}

fn own_picker(id: &str, category: &str, name: &str, state: &Value, key: &str) -> Option<Picker> {
    let entries = state[format!("available{name}s")].as_array()?.iter().take(MOST_ENTRIES);
    let values = entries.filter_map(|entry| {
        Some(value(entry[key].as_str()?, entry["name"].as_str()?, entry["description"].as_str()))
    });
    Some(Picker {
        id: id.to_owned(),
        name: name.to_owned(),
        category: Some(category.to_owned()),
        current: shortened(state[format!("current{name}Id")].as_str()?),
        values: values.collect(),
    })
}

fn value(value: &str, name: &str, description: Option<&str>) -> PickerValue {
    PickerValue {
        value: shortened(value),
        name: shortened(name),
        description: description.map(shortened),
    }
}
