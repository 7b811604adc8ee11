//! A server's address, as a user types it.

use crate::console::Failure;
use farlands_goldsrc::printable;
use farlands_net::PORT;
use std::fmt::Display;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};

/// What went wrong with the server at an address.
pub fn failure(address: &str, error: &impl Display) -> Failure {
    Failure::input(format!("{}: {error}", printable(address.as_bytes())))
}

/// `HOST`, `HOST:PORT`, or `:PORT` for this machine.
pub fn resolve(address: &str) -> Result<SocketAddr, Failure> {
    let bare = address
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    if let Ok(ip) = bare.unwrap_or(address).parse::<IpAddr>() {
        return Ok((ip, PORT).into());
    } else if let Ok(whole) = address.parse() {
        return Ok(whole);
    }
    let (host, port) = match address.rsplit_once(':') {
        Some((host, port)) => (host, port.parse().ok()),
        None => (address, Some(PORT)),
    };
    // A resolver would take a bare number for an address, and nobody means that.
    let is_number = !host.is_empty()
        && host
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'.');
    let Some(port) =
        port.filter(|_| !address.is_empty() && !is_number && !host.contains(['/', ':']))
    else {
        return Err(Failure::call(format!(
            "`{}` is no address; write HOST, HOST:PORT or :PORT, as in 127.0.0.1:{PORT}",
            printable(address.as_bytes())
        )));
    };
    if host.is_empty() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    // `localhost` is often both, and a server listens on IPv4 unless it is told otherwise.
    let found = (host, port)
        .to_socket_addrs()
        .ok()
        .and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| failure(address, &"no such host is known; check its name"))
}

/// The address that a server listens on everywhere with stands for this machine.
pub fn server_at(address: &str) -> Result<SocketAddr, Failure> {
    let mut server = resolve(address)?;
    match server.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => server.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => server.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    Ok(server)
}
