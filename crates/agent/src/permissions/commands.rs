//! The parts of a shell script: each command that it runs, and each file that it redirects.

use tree_sitter::{Node, Parser};

/// Syntax that runs nothing but the commands within it, and changes what none of them means.
#[rustfmt::skip]
const PLAIN: [&str; 28] = [
    "program", "list", "pipeline", "subshell", "compound_statement", "negated_command", "comment",
    "command", "command_name", "word", "number", "string", "string_content", "raw_string", "concatenation",
    "simple_expansion", "variable_name", "special_variable_name", "command_substitution",
    "redirected_statement", "file_redirect", "file_descriptor", "herestring_redirect",
    "heredoc_redirect", "heredoc_start", "heredoc_body", "heredoc_content", "heredoc_end",
];
/// Programs that run the words after them.
#[rustfmt::skip]
const WRAPPERS: [&str; 17] = [
    "sudo", "doas", "env", "command", "builtin", "exec", "time", "timeout", "nice", "ionice", "nohup",
    "setsid", "stdbuf", "xargs", "find", "watch", "busybox",
];
/// And those that run a text as a script.
const SHELLS: [&str; 7] = ["sh", "bash", "dash", "zsh", "ksh", "eval", "trap"];
const NO_FILES: [&str; 4] = ["/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr"];
const EXPANDING: [char; 4] = ['*', '?', '[', '{'];
const MOST_NESTING: u32 = 8;

#[derive(Debug, Default)]
pub struct Script {
    pub commands: Vec<Command>,
    pub redirects: Vec<Redirect>,
    pub is_plain: bool,
    /// It may run a command that is not among them.
    pub hides_commands: bool,
    /// Each that it changes to. `None` for one that is not known.
    pub folders: Vec<Option<String>>,
}

#[derive(Debug)]
pub struct Command {
    /// Without their quotes. One that the shell works out stands as it was written.
    pub words: Vec<String>,
    /// How many come before the first such.
    pub known: usize,
}

#[derive(Debug)]
pub struct Redirect {
    pub writes: bool,
    /// `None` if the shell works it out.
    pub path: Option<String>,
}

impl Script {
    pub fn parse(text: &str) -> Self {
        let mut script = Self { is_plain: true, ..Self::default() };
        script.add(text, 0);
        script
    }

    fn add(&mut self, text: &str, nesting: u32) {
        let mut parser = Parser::new();
        let is_ready = nesting < MOST_NESTING
            && parser.set_language(&tree_sitter_bash::LANGUAGE.into()).is_ok();
        let Some(tree) = is_ready.then(|| parser.parse(text, None)).flatten() else {
            return self.hides_commands = true;
        };
        self.hides_commands |= tree.root_node().has_error() || is_read_otherwise(text);
        let mut nodes = vec![tree.root_node()];
        while let Some(node) = nodes.pop() {
            self.visit(node, text, nesting);
            nodes.extend(node.named_children(&mut node.walk()));
        }
    }

    fn visit(&mut self, node: Node, text: &str, nesting: u32) {
        self.is_plain &= PLAIN.contains(&node.kind());
        let source = &text[node.byte_range()];
        let may_substitute = || source.contains('`') || source.contains("$(");
        match node.kind() {
            "command" => self.add_command(node, text, nesting),
            "file_redirect" => self.add_redirect(node, text),
            // The grammar does not look for substitutions everywhere that the shell does.
            "word" | "string_content" | "regex" | "extglob_pattern" => {
                self.hides_commands |= may_substitute()
            }
            "heredoc_redirect" if !has_quoted_mark(node, text) => {
                self.hides_commands |= may_substitute()
            }

            "command_substitution" => {
                self.hides_commands |= source.starts_with('`') && source.contains('\\')
            }
            _ => {}
        }
    }

    fn add_command(&mut self, node: Node, text: &str, nesting: u32) {
        let (name, mut cursor) = (node.child_by_field_name("name"), node.walk());
        let nodes = name.into_iter().chain(node.children_by_field_name("argument", &mut cursor));
        let words: Vec<_> =
            nodes.map(|it| literal(it, text).ok_or(&text[it.byte_range()])).collect();
        self.hides_commands |= words.first().is_none_or(Result::is_err);
        let command = Command {
            known: words.iter().take_while(|it| it.is_ok()).count(),
            words: words.into_iter().map(|it| it.unwrap_or_else(str::to_owned)).collect(),
        };
        if command.programs().any(|it| ["cd", "pushd", "popd"].contains(&it)) {
            self.folders.push(match &command.words[..] {
                [cd, to] if cd == "cd" && command.is_literal() && !to.starts_with('-') => {
                    Some(to.clone())
                }
                _ => None,
            });
        }
        self.hides_commands |= !command.is_literal() && command.is_wrapped();
        if let Some(place) = command.programs().position(|it| SHELLS.contains(&it)) {
            self.add_inner(&command, place, nesting);
        }
        self.commands.push(command);
    }

    fn add_inner(&mut self, command: &Command, place: usize, nesting: u32) {
        let (shell, arguments) = (base_name(&command.words[place]), &command.words[place + 1..]);
        let is_script_flag =
            |it: &String| it.starts_with('-') && !it.starts_with("--") && it.contains('c');
        let mut operands = arguments.iter().filter(|it| !it.starts_with('-')).peekable();
        // With no operand, it runs whatever it is fed.
        self.hides_commands |= !command.is_literal() || operands.peek().is_none();
        if shell == "eval" {
            self.add(&arguments.join(" "), nesting + 1);
        } else if shell == "trap" || arguments.iter().any(is_script_flag) {
            operands.for_each(|script| self.add(script, nesting + 1));
        }
    }

    fn add_redirect(&mut self, node: Node, text: &str) {
        let targets: Vec<_> =
            node.children_by_field_name("destination", &mut node.walk()).collect();
        // The grammar takes the command's later arguments for further targets.
        self.hides_commands |= targets.len() > 1;
        let Some(&target) = targets.first() else { return };
        let (operator, source) =
            (text[node.start_byte()..target.start_byte()].trim_end(), &text[target.byte_range()]);
        let is_in_home = target.kind() == "word"
            && source.strip_prefix("~/").is_some_and(|it| !it.contains(EXPANDING));
        let path = if is_in_home {
            shlex::split(source).and_then(|mut it| it.pop())
        } else {
            literal(target, text)
        };
        let is_descriptor =
            |it: &str| operator.ends_with('&') && it.chars().all(|it| it.is_ascii_digit());
        if !path.as_deref().is_some_and(|it| is_descriptor(it) || NO_FILES.contains(&it)) {
            self.redirects.push(Redirect { writes: operator.contains('>'), path });
        }
    }
}

impl Command {
    pub fn is_literal(&self) -> bool {
        self.known == self.words.len()
    }

    fn is_wrapped(&self) -> bool {
        self.words.first().is_some_and(|it| WRAPPERS.contains(&base_name(it)))
    }

    /// Each word that may be run as a program, without its folder.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.words
            .iter()
            .take(if self.is_wrapped() { usize::MAX } else { 1 })
            .map(|it| base_name(it))
    }

    /// The words that the shell will not change, with the program's folder left out.
    pub fn known_words(&self) -> impl Iterator<Item = &str> {
        self.programs()
            .take(1)
            .chain(self.words.iter().skip(1).map(String::as_str))
            .take(self.known)
    }

    /// As it stands, and from each of those words on.
    pub fn forms(&self) -> impl Iterator<Item = String> {
        let from = |(place, program): (usize, &str)| {
            [&[program.to_owned()], &self.words[place + 1..]].concat().join(" ")
        };
        [self.words.join(" ")].into_iter().chain(self.programs().enumerate().map(from))
    }
}

fn base_name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word)
}

/// The grammar ends a word at these, and the shell does not.
fn is_read_otherwise(text: &str) -> bool {
    let joins_words = |(at, _)| !text[..at].ends_with([' ', '\t']);
    text.contains(|it: char| it.is_whitespace() && !" \t\n".contains(it))
        || text.match_indices("\\\n").any(joins_words)
}

fn has_quoted_mark(heredoc: Node, text: &str) -> bool {
    let is_quoted =
        |it: Node| it.kind() == "heredoc_start" && text[it.byte_range()].contains(['\'', '"']);
    heredoc.named_children(&mut heredoc.walk()).any(is_quoted)
}

/// `None` if the shell would expand any of it.
fn literal(word: Node, text: &str) -> Option<String> {
    // As `find` and `xargs` have it.
    let is_placeholder = !text[word.byte_range()].replace("{}", "").contains(EXPANDING);
    let mut nodes = vec![word];
    while let Some(node) = nodes.pop() {
        let source = &text[node.byte_range()];
        match node.kind() {
            "word"
                if source.starts_with('~') || (source.contains(EXPANDING) && !is_placeholder) =>
            {
                return None;
            }

            "word" | "number" | "raw_string" | "string_content" => {}
            "command_name" | "concatenation" | "string" => {
                nodes.extend(node.named_children(&mut node.walk()))
            }
            _ => return None,
        }
    }
    shlex::split(&text[word.byte_range()]).filter(|words| words.len() == 1)?.pop()
}
