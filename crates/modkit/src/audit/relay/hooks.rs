//! The places in a mod's code at which the relay is called.

use crate::audit::code::{Code, Run, before};
use crate::audit::lexer::Class;
use crate::text::Edit;
use std::ops::Range;

/// The namespace of all that the relay has.
const NAMESPACE: &str = "farlands";

/// Where in its function a call goes.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Spot {
    First,
    /// Or first, if the function may return early.
    Last,
    /// Round the value that it returns.
    Result,
}

/// A function that every mod has, and the call that it gains.
#[derive(Debug)]
pub struct Hook {
    pub function: &'static str,
    /// The relay's file that declares the call.
    pub header: &'static str,
    parameters: usize,
    spot: Spot,
    /// `$0` and `$1` stand for the names of the parameters.
    call: &'static str,
}

const fn hook(
    function: &'static str,
    header: &'static str,
    parameters: usize,
    spot: Spot,
    call: &'static str,
) -> Hook {
    Hook {
        function,
        header,
        parameters,
        spot,
        call,
    }
}

#[rustfmt::skip]
pub static HOOKS: [Hook; 7] = [
    hook("GiveFnptrsToDll", "relay_server.h", 2, Spot::First, "$0 = farlands::hook_engine($0, $1);"),
    hook("ServerActivate", "relay_server.h", 3, Spot::Last, "farlands::level_starts();"),
    hook("ServerDeactivate", "relay_server.h", 0, Spot::First, "farlands::level_ends();"),
    hook("ClientPutInServer", "relay_server.h", 1, Spot::First, "farlands::player_joins($0);"),
    hook("PlayerPreThink", "relay_server.h", 1, Spot::First, "farlands::player_thinks($0);"),
    hook("HUD_Init", "relay_client.h", 0, Spot::First, "farlands::hook_client(&gEngfuncs);"),
    hook("READ_COORD", "relay_packet.h", 0, Spot::Result, "farlands::widened("),
];

/// One definition of a hook's function.
#[derive(Debug)]
pub struct Definition {
    pub hook: &'static Hook,
    pub line: u32,
    /// None if it has its call already, or why it cannot be given one.
    pub edits: Result<Vec<Edit>, &'static str>,
}

impl Definition {
    pub fn is_hooked(&self) -> bool {
        self.edits.as_ref().is_ok_and(Vec::is_empty)
    }
}

pub fn definitions(code: &Code) -> Vec<Definition> {
    let of_name = |name: usize| {
        let hook = (HOOKS.iter()).find(|own| own.function.as_bytes() == code.text(name))?;
        let open = body(code, name)?;
        Some(Definition {
            hook,
            line: code.tokens[name].line,
            edits: hook.edits(code, name, open),
        })
    };
    let found: Vec<Definition> = (0..code.tokens.len()).filter_map(of_name).collect();
    // A Metamod plugin or a bot has functions of the same names, and passes them on to the game's.
    let is_plugin = || (0..code.tokens.len()).any(|at| code.is(at, PLUGIN_WORDS));
    match found.is_empty() || is_plugin() {
        true => Vec::new(),
        false => found,
    }
}

const PLUGIN_WORDS: &str = "RETURN_META Meta_Attach other_gFunctionTable other_GiveFnptrsToDll";

/// The opening brace, if a name is that of a function which is defined there, and of no class.
fn body(code: &Code, name: usize) -> Option<usize> {
    let is_outermost = code.tokens[name].parent.is_none_or(|open| {
        code.is(open as usize, "{") && code.class(before(open as usize)) == Class::Quoted
    });
    let close = code.partner(name + 1).filter(|_| code.is(name + 1, "("))?;
    let is_definition = is_outermost && !code.is(before(name), "::");
    // The branches of an `#if` may each have a heading for one body.
    let is_heading = |&at: &usize| !code.is(at, "; } =") && code.class(at) != Class::End;
    let mut rest = (close + 1..).take(32).take_while(is_heading);
    let open = rest
        .find(|&at| code.is(at, "{"))
        .filter(|_| is_definition)?;
    let is_last = !(close..open).any(|at| code.text(at) == code.text(name));
    is_last.then_some(open)
}

impl Hook {
    fn edits(&self, code: &Code, name: usize, open: usize) -> Result<Vec<Edit>, &'static str> {
        let close = code.partner(open).ok_or("its braces do not match")?;
        if (open..close).any(|at| code.is(at, NAMESPACE) && code.is(at + 1, "::")) {
            return Ok(Vec::new());
        }
        if code.source.path.extension().is_some_and(|own| own == "c") {
            return Err("it is in C, and the relay is C++");
        }
        let call = self.call_in(code, name)?;
        let (start, end) = (code.tokens[open].end, code.tokens[close].start);
        let mut returns = (open..close).filter(|&at| code.is(at, "return"));
        Ok(match (self.spot, returns.next()) {
            (Spot::Result, Some(at)) if returns.next().is_none() && !code.is(at + 1, ";") => {
                let last = (at + 1..close).find(|&own| code.is(own, ";"));
                let Range { start, end } = code.span(&(at + 1..last.unwrap_or(close)));
                vec![(start..start, call), (end..end, ")".into())]
            }
            (Spot::Result, _) => return Err("it does not return its value in one place"),
            (Spot::Last, None) => vec![line_before(code, end as usize, &call)],
            _ => vec![line_after(code, start as usize, &call)],
        })
    }

    fn call_in(&self, code: &Code, name: usize) -> Result<String, &'static str> {
        let mut parameters: Vec<Run> = code.arguments(name);
        parameters.retain(|own| !own.is_empty() && (own.len() > 1 || !code.is(own.start, "void")));
        if parameters.len() != self.parameters {
            return Err("its parameters are not those of Half-Life's");
        }
        let mut call = self.call.to_string();
        for (index, own) in parameters.iter().enumerate() {
            let (mark, last) = (format!("${index}"), own.end - 1);
            if call.contains(&mark) && (own.len() < 2 || code.class(last) != Class::Word) {
                return Err("one of its parameters has no name");
            }
            call = call.replace(&mark, &String::from_utf8_lossy(code.text(last)));
        }
        Ok(call)
    }
}

fn is_line_end(byte: &u8) -> bool {
    b"\r\n".contains(byte)
}

/// Puts a statement after a brace: on the next line, if no code follows on its own.
fn line_after(code: &Code, at: usize, statement: &str) -> Edit {
    let (text, line_end) = (code.source.text.plain(), code.source.text.line_end());
    let rest = text[at..].split(is_line_end).next().unwrap_or_default();
    let (at, new) = match rest.trim_ascii() {
        [] => (at + rest.len(), format!("{line_end}\t{statement}")),
        _ => (at, format!(" {statement}")),
    };
    (at..at, new)
}

/// Puts a statement before a brace: on a line of its own, if that has one.
fn line_before(code: &Code, at: usize, statement: &str) -> Edit {
    let (text, line_end) = (code.source.text.plain(), code.source.text.line_end());
    let start = text[..at].rsplit(is_line_end).next().unwrap_or_default();
    let (at, new) = match start.trim_ascii() {
        [] => (at - start.len(), format!("\t{statement}{line_end}")),
        _ => (at, format!("{statement} ")),
    };
    (at..at, new)
}
