//! Coordinates that are sent in the engine's narrow forms, which no `delta.lst` widens.

use super::code::Code;
use super::lexer::Class;
use super::{Finding, Kind};
use crate::text::shown;

const WRAPS: &str = "wrap every 8192 units (5000 arrives as -3192)";

/// Coordinates that belong together.
struct Batch<'a> {
    /// The token that the finding is at.
    at: usize,
    name: &'a [u8],
    form: Form,
    count: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Effect,
    /// One that the relay leaves alone.
    EngineMessage,
    UserMessage,
    /// Written outside any message, for the caller's.
    Helper,
    Read,
    Sound,
    AmbientSound,
    Placed,
    StaticEntity,
}

/// Those that the relay carries, and the rest.
pub fn findings(code: &Code) -> (Vec<Finding>, Vec<Finding>) {
    let mut batches: Vec<Batch> = Vec::new();
    // The open message, the last function's batch of each form, and the file's sounds.
    let (mut message, mut helper, mut read, mut sounds) = (None, None, None, None);
    for at in (0..code.tokens.len())
        .filter(|&at| code.class(at) == Class::Word && code.text(at + 1) == b"(")
    {
        let called = code.text(at);
        let (form, count) = match called {
            b"MESSAGE_BEGIN" | b"pfnMessageBegin" => (Form::UserMessage, 0),
            b"MESSAGE_END" | b"pfnMessageEnd" => {
                message = None;
                continue;
            }
            b"WRITE_COORD" | b"pfnWriteCoord" => (Form::Helper, 1),
            b"WRITE_COORD_VECTOR" | b"WRITE_VECTOR" => (Form::Helper, 3),
            b"READ_COORD" | b"ReadCoord" => (Form::Read, 1),
            b"READ_COORD_VECTOR" | b"ReadCoordVector" => (Form::Read, 3),
            b"EMIT_SOUND" | b"EMIT_SOUND_DYN" | b"EMIT_SOUND_DYN2" | b"pfnEmitSound" => {
                (Form::Sound, 1)
            }
            b"EMIT_AMBIENT_SOUND" | b"UTIL_EmitAmbientSound" | b"pfnEmitAmbientSound" => {
                (Form::AmbientSound, 1)
            }
            b"PARTICLE_EFFECT" | b"UTIL_ParticleEffect" | b"pfnStaticDecal" | b"STATIC_DECAL" => {
                (Form::Placed, 1)
            }
            b"MAKE_STATIC" => (Form::StaticEntity, 1),
            _ => continue,
        };
        // Outside a function it is a declaration, and in a macro of its own name a wrapper.
        let Some(function) = code
            .function(at)
            .map(|(name, _)| name.end - 1)
            .filter(|&name| name != at)
        else {
            continue;
        };
        let mut start = |name, form| {
            batches.push(Batch {
                at,
                name,
                form,
                count: 0,
            });
            batches.len() - 1
        };
        let mut of_function = |last: &mut Option<(usize, usize)>, name| match *last {
            Some((own, batch)) if own == function => batch,
            _ => last.insert((function, start(name, form))).1,
        };
        let batch = match (form, message) {
            (Form::UserMessage, _) => {
                let (name, form) = message_at(code, at);
                message.insert((function, start(name, form))).1
            }
            (Form::Helper, Some((own, batch))) if own == function => batch,
            (Form::Helper, _) => of_function(&mut helper, code.text(function)),
            (Form::Read, _) => of_function(&mut read, code.text(function)),
            (Form::Sound, _) => *sounds.get_or_insert_with(|| start(b"EMIT_SOUND", form)),
            _ => start(called, form),
        };
        batches[batch].count += count;
    }
    let narrow = batches.iter().filter(|batch| batch.count > 0);
    let of_kind = |is_relayed: bool| {
        let own = narrow
            .clone()
            .filter(|batch| batch.is_relayed() == is_relayed);
        own.map(|batch| batch.finding(code)).collect()
    };
    (of_kind(true), of_kind(false))
}

/// The name of the message that begins at a token, and who reads it.
fn message_at<'a>(code: &Code<'a>, begin: usize) -> (&'a [u8], Form) {
    let kind = code
        .arguments(begin)
        .get(1)
        .map_or(begin, |argument| argument.end - 1);
    match code.text(kind) {
        b"SVC_TEMPENTITY" => {
            let body = (kind..)
                .take(128)
                .take_while(|&at| !code.is(at, "MESSAGE_END"));
            let effect = body
                .map(|at| code.text(at))
                .find(|word| word.starts_with(b"TE_"));
            (effect.unwrap_or(b"SVC_TEMPENTITY"), Form::Effect)
        }
        name if name.starts_with(b"SVC_") => (name, Form::EngineMessage),
        name => (name, Form::UserMessage),
    }
}

impl Batch<'_> {
    fn is_relayed(&self) -> bool {
        !matches!(self.form, Form::EngineMessage | Form::StaticEntity)
    }

    fn finding(&self, code: &Code) -> Finding {
        let (name, count) = (shown(self.name), self.count);
        let fault = match self.form {
            Form::Effect | Form::EngineMessage | Form::UserMessage => {
                format!("its coordinates ({count}) {WRAPS}")
            }
            Form::Helper => {
                format!("the coordinates ({count}) that it adds to its caller's message {WRAPS}")
            }
            Form::Read => format!("the coordinates ({count}) that it reads {WRAPS}"),
            Form::Sound => format!(
                "the places of this file's sounds ({count}) stop at ±4095, unless the client has their entities"
            ),
            Form::AmbientSound => format!("the sound's coordinates {WRAPS}"),
            Form::Placed | Form::StaticEntity => format!("its coordinates {WRAPS}"),
        };
        let cure = match self.form {
            Form::EngineMessage => "send a user message in its place",
            Form::StaticEntity => "use an ordinary entity",
            _ => "--far-effects cures that",
        };
        let message = format!("{name}: {fault}; {cure}");
        Finding {
            group: Some(name),
            ..code.finding(self.at, Kind::NetworkCoord, message)
        }
    }
}
