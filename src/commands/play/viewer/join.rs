//! Joining a server for `farlands play`.

use crate::address::{failure, server_at};
use crate::commands::play::arguments::Play;
use crate::console::{self, Failure};
use farlands_load::KeyFile;
use farlands_net::{Client, ClientOptions, Pace, PlayerKey, Status};
use farlands_sim::Input;
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};

/// The player's key, unless they are to be a guest. One that they did not ask for stops nothing.
pub fn open_key(arguments: &Play) -> Result<Option<KeyFile>, Failure> {
    let usual = || Some(dirs::data_local_dir()?.join("farlands").join("player.key"));
    let Some(path) = arguments.key.clone().or_else(usual) else {
        return Ok(None);
    };
    let cause = match KeyFile::open(&path, PlayerKey::random().to_bytes()) {
        Ok(Some(file)) => return Ok(Some(file)),
        Ok(None) => format!(
            "{}: another window has this key; give this one its own --key",
            path.display()
        ),
        Err(error) if arguments.key.is_some() => return Err(error.into()),
        Err(error) => error.to_string(),
    };
    console::note(&format!(
        "warning: {cause}. You join as a guest, whose body is not kept"
    ));
    Ok(None)
}

/// Joins a server, with a progress bar, and returns once there is a world and a player in it.
pub fn join(address: &str, arguments: &Play, key: Option<&KeyFile>) -> Result<Client, Failure> {
    let mut options = ClientOptions::default();
    options.password.clone_from(&arguments.password);
    options.name = arguments.name.clone().unwrap_or_default();
    options.key = key.map(|file| PlayerKey::from_bytes(file.secret));
    let mut client =
        Client::connect(server_at(address)?, &options).map_err(|error| failure(address, &error))?;
    let (mut pace, mut bar) = (Pace::default(), None);
    let outcome = loop {
        client.update(pace.wait(), &Input::default());
        match client.status() {
            Status::Playing => break Ok(client),
            Status::Failed(error) => break Err(failure(address, &error)),
            Status::Downloading { done, total } => bar
                .get_or_insert_with(|| download_bar(total))
                .set_position(done),
            _ => {}
        }
    };
    bar.inspect(ProgressBar::finish_and_clear);
    outcome
}

fn download_bar(total: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("   world [{bar:40}] {bytes} of {total_bytes}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(total).with_style(style.progress_chars("=> "));
    if bar.is_hidden() {
        console::note(&format!("downloading the world, {}", HumanBytes(total)));
    }
    bar
}
