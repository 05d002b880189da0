//! The network that a request comes from. Rate limits count the callers who have not signed in by their network.

use std::{
    net::{IpAddr, Ipv6Addr, SocketAddr},
    sync::Once,
};

use axum::http::HeaderMap;
use ipnet::IpNet;

const FORWARDED_FOR: &str = "x-forwarded-for";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Network(pub IpAddr);

impl Network {
    /// Each proxy appends the address that it was called from. The list is read from its end, and only as far as trusted
    /// proxies wrote it, because the caller can put anything at its start.
    pub fn of(peer: IpAddr, headers: &HeaderMap, proxies: &[IpNet]) -> Self {
        static WARNING: Once = Once::new();
        if proxies.is_empty() && headers.contains_key(FORWARDED_FOR) {
            WARNING.call_once(|| {
                tracing::warn!(
                    "all visitors behind a proxy share one rate limit until FIRSTCOME_TRUSTED_PROXIES names it"
                )
            });
        }
        let lines = headers.get_all(FORWARDED_FOR).iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|byte| *byte == b',')).map(read_address);
        let mut address = peer.to_canonical();
        while proxies.iter().any(|proxy| proxy.contains(&address))
            && let Some(Some(earlier)) = hops.next()
        {
            address = earlier;
        }
        match address {
            // An IPv6 host can use any address in its /64, so the whole /64 counts as one network.
            IpAddr::V6(address) => Self(Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into()),
            address => Self(address),
        }
    }
}

/// Some load balancers add the caller's port.
fn read_address(bytes: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(bytes).ok()?.trim();
    Some(text.parse().or_else(|_| text.parse().map(|it: SocketAddr| it.ip())).ok()?.to_canonical())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_addresses_that_trusted_proxies_wrote_are_believed() {
        for (peer, lines, expected) in [
            ("192.0.2.1", &["198.51.100.7"][..], "192.0.2.1"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("10.0.0.1", &["203.0.113.9, 198.51.100.7"], "198.51.100.7"),
            ("::ffff:10.0.0.1", &["203.0.113.9", "198.51.100.7:4711, 10.0.0.2"], "198.51.100.7"),
            ("10.0.0.1", &["198.51.100.7, unknown"], "10.0.0.1"),
            ("10.0.0.1", &["[2001:db8:1:2:3:4:5:6]:443"], "2001:db8:1:2::"),
        ] {
            let headers = lines.iter().map(|line| (FORWARDED_FOR.parse().unwrap(), line.parse().unwrap())).collect();
            let found = Network::of(peer.parse().unwrap(), &headers, &["10.0.0.0/8".parse().unwrap()]);
            assert_eq!(found.0.to_string(), expected, "{peer} {lines:?}");
        }
    }
}
