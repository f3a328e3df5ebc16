//! The answer to a prompt. A failure is always an error, and never a reason for stopping.

use agent_client_protocol::{Error as RpcError, ErrorCode};
use berth_protocol::api::TokenCounts;
use berth_protocol::extension::{self, Cause, Report};
use serde_json::json;

use super::{Reply, Severity, View};
use crate::provider::Failure;
use crate::turn::Halt;

pub fn reply(ending: Result<(), Halt>, tokens: TokenCounts, view: &View) -> Reply {
    let report = |cause| json!({ extension::KEY: Report { tokens, cause } });
    let stop_reason = match ending {
        Ok(()) => "end_turn",
        Err(Halt::Cancelled) => "cancelled",
        Err(Halt::Refused) => "refusal",
        Err(Halt::StepLimit) => "max_turn_requests",
        Err(Halt::TokenLimit) => "max_tokens",
        // ACP has no word for it. Berth has refused the request itself, and so knows.
        Err(Halt::OverBudget(why)) => {
            view.notice(Severity::Warning, &why);
            "cancelled"
        }
        Err(Halt::NotSetUp(error)) => {
            return Err(failed(error.to_string(), Cause::NotSetUp, report));
        }
        Err(Halt::Own(error)) => return Err(failed(error.to_string(), Cause::Agent, report)),
        Err(Halt::Provider(failure)) => {
            return Err(failed(words_for(&failure), cause_of(&failure), report));
        }
    };
    let usage = json!({
        "totalTokens": tokens.total(),
        "inputTokens": tokens.input,
        "cachedReadTokens": tokens.cache_read,
        "cachedWriteTokens": tokens.cache_write,
        "outputTokens": tokens.output,
    });
    Ok(json!({ "stopReason": stop_reason, "usage": usage, "_meta": report(None) }))
}

fn failed(
    message: String,
    cause: Cause,
    report: impl Fn(Option<Cause>) -> serde_json::Value,
) -> RpcError {
    let code = if matches!(cause, Cause::SignIn | Cause::NotSetUp) {
        ErrorCode::AUTH_REQUIRED
    } else {
        ErrorCode::INTERNAL_ERROR
    };
    RpcError::new(code, message).data(report(Some(cause)))
}

fn cause_of(failure: &Failure) -> Cause {
    match failure {
        Failure::Unauthorised(_) => Cause::SignIn,
        Failure::RateLimited { .. } => Cause::RateLimit,
        _ => Cause::Provider,
    }
}

fn words_for(failure: &Failure) -> String {
    match failure.retry_after().map(|it| it.as_secs()).filter(|&seconds| seconds > 0) {
        Some(seconds) => format!("{failure}\nTry again in {seconds} seconds."),
        None => format!("{failure}\n{}", failure.remedy()),
    }
}
