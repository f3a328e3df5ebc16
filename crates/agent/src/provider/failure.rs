//! Every way in which a request to a model can fail.

use std::time::Duration;

use serde_json::Value;

use super::text_of;

const LONGEST_MESSAGE: usize = 1000;
const OVERFLOW_WORDS: [&str; 7] = [
    "context_length_exceeded",
    "context length",
    "context window",
    "context size",
    "context limit",
    "prompt is too long",
    "input token count",
];
const BILLING_WORDS: [&str; 2] = ["insufficient_quota", "billing_"];

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("no connection was made within {0} s (`builtin.connect_seconds`)")]
    ConnectTimeout(u64),
    #[error("the answer did not begin within {0} s (`builtin.first_byte_seconds`)")]
    FirstByteTimeout(u64),
    #[error("the answer made no progress for {0} s (`builtin.idle_seconds`)")]
    IdleTimeout(u64),
    #[error("the provider cannot be reached: {0}")]
    Unreachable(String),
    #[error("the connection ended before the answer did")]
    Cut,
    #[error("the provider's rate limit was reached: {message}")]
    RateLimited { message: String, retry_after: Option<Duration> },
    #[error("the provider failed: {message}")]
    Unavailable { message: String, retry_after: Option<Duration> },
    #[error("the provider refused the key: {0}")]
    Unauthorised(String),
    #[error("the conversation does not fit the model: {0}")]
    Overflow(String),
    #[error("the provider refused the request: {0}")]
    Rejected(String),
    #[error("the provider sent {0}")]
    Malformed(String),
}

impl Failure {
    pub fn of_response(status: u16, body: &str, retry_after: Option<Duration>) -> Self {
        let parsed: Value = serde_json::from_str(body).unwrap_or_default();
        // Gemini may put its error in a list.
        let parsed = parsed.get(0).unwrap_or(&parsed);
        let error = parsed.get("error").unwrap_or(parsed);
        let said = message_in(error).unwrap_or(body);
        Self::classify(status, &format!("HTTP {status}: {said}"), error, retry_after)
    }

    /// For an error that comes after a status of 200.
    pub fn within_stream(error: &Value) -> Self {
        let name = error["code"].as_str().or(error["type"].as_str()).unwrap_or("");
        let status = match (error["code"].as_u64().and_then(|it| it.try_into().ok()), name) {
            (Some(status @ 400..600), _) => status,
            (_, "authentication_error") => 401,
            _ if name.starts_with("rate_limit") => 429,
            _ if name.starts_with("invalid") || name.contains("policy") => 400,
            _ => 500,
        };
        let whole = error.to_string();
        Self::classify(status, message_in(error).unwrap_or(&whole), error, None)
    }

    fn classify(status: u16, said: &str, error: &Value, retry_after: Option<Duration>) -> Self {
        // OpenRouter has its upstream's own words apart.
        let said = format!("{said} {}", text_of(&error["metadata"]["raw"]));
        let said = said[..said.floor_char_boundary(LONGEST_MESSAGE)].split_whitespace();
        let message = said.collect::<Vec<_>>().join(" ");
        let all = format!("{message} {} {}", error["code"], error["type"]).to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| all.contains(word));
        let retry_after = retry_after.or_else(|| retry_delay(error));
        match status {
            401 => Self::Unauthorised(message),
            400 if has(&["api key not valid", "api key expired"]) => Self::Unauthorised(message),
            _ if has(&BILLING_WORDS) => Self::Rejected(message),
            429 => Self::RateLimited { message, retry_after },
            _ if status == 413 || has(&OVERFLOW_WORDS) => Self::Overflow(message),
            // llama.cpp calls an image that it cannot take its own error.
            408 | 409 | 500.. if !has(&["image input"]) => {
                Self::Unavailable { message, retry_after }
            }
            _ => Self::Rejected(message),
        }
    }

    pub fn unknown_stop(reason: &str) -> Self {
        Self::Malformed(format!("an answer that it ended for the reason {reason:?}"))
    }

    /// Whether the same request may succeed later.
    pub fn is_transient(&self) -> bool {
        use Failure::*;
        !matches!(self, Unauthorised(_) | Overflow(_) | Rejected(_) | Malformed(_))
    }

    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::RateLimited { retry_after, .. } | Self::Unavailable { retry_after, .. } => {
                *retry_after
            }
            _ => None,
        }
    }

    pub fn objects_to(&self, words: &[&str]) -> bool {
        let Self::Rejected(message) = self else { return false };
        words.iter().any(|word| message.to_lowercase().contains(word))
    }

    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Unauthorised(_) => {
                "Give it a valid key, under Settings or with `berth provider add`."
            }
            Self::Overflow(_) => "Choose a model with a larger window, or start a new session.",
            Self::Rejected(said) if said.starts_with("HTTP 404") || said.starts_with("HTTP 3") => {
                "Check the provider's address and format, and the model's name."
            }
            Self::Rejected(_) => "Check the model, its effort, and your account with the provider.",
            Self::Malformed(_) => "Check the provider's address and format.",
            Self::Unreachable(_) | Self::ConnectTimeout(_) => {
                "Check its address, and that it is running."
            }
            _ => "Try again later.",
        }
    }
}

fn message_in(error: &Value) -> Option<&str> {
    [error, &error["message"], &error["detail"]].into_iter().find_map(Value::as_str)
}

/// Gemini's way of saying `Retry-After`.
fn retry_delay(error: &Value) -> Option<Duration> {
    let mut delays = error["details"].as_array()?.iter().map(|it| text_of(&it["retryDelay"]));
    let seconds = delays.find_map(|delay| delay.strip_suffix('s')?.parse().ok())?;
    Duration::try_from_secs_f64(seconds).ok()
}
