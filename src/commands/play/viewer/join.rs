//! Joining a server for `farlands play`.

use crate::address::{failure, server_at};
use crate::console::{self, Failure};
use farlands_net::{Client, ClientOptions, Pace, Status};
use farlands_sim::Input;
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};

/// Joins a server, with a progress bar, and returns once there is a world and a player in it.
pub fn join(address: &str, password: Option<&str>, name: Option<&str>) -> Result<Client, Failure> {
    let mut options = ClientOptions::default();
    options.password = password.map(Into::into);
    options.name = name.unwrap_or_default().into();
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
