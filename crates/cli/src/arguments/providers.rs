//! The providers of Berth's own agent.

use std::num::NonZeroU32;

use clap::{Args, Subcommand, ValueEnum};

#[derive(Subcommand)]
pub enum ProviderCommand {
    /// List yours, and those that Berth knows by name
    Ls,
    /// Add a provider, or change one
    ///
    /// A name that Berth knows needs no format or address. The key comes from the provider's
    /// variable, or else from the system's keychain.
    Add(AddProvider),
    /// Ask a provider for its models, which costs no tokens
    Test { name: String },
    /// Remove a provider, and its key from the keychain
    Rm { name: String },
}

#[derive(Args)]
pub struct AddProvider {
    pub name: String,
    /// How its server is spoken to
    #[arg(long, value_name = "F")]
    pub format: Option<Format>,
    /// Its address, such as http://127.0.0.1:8080/v1
    #[arg(long)]
    pub url: Option<String>,
    /// The variable that holds its key
    #[arg(long, value_name = "NAME")]
    pub key_variable: Option<String>,
    /// Read its key from standard input, and put it in the keychain
    #[arg(long)]
    pub key_stdin: bool,
    /// Offer this model too
    #[arg(long, value_name = "M")]
    pub model: Vec<String>,
    /// The window of those models, where the server does not say
    #[arg(long, value_name = "TOKENS", requires = "model")]
    pub context_window: Option<NonZeroU32>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// Anthropic's Messages
    Anthropic,
    /// OpenAI's Responses
    Responses,
    /// Chat Completions, which most other servers speak
    Chat,
    /// The Gemini API
    Gemini,
}
