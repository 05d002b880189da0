use nix::sys::resource::{Resource, getrlimit, setrlimit};

/// Open files that no crowd and no receiver may take, so that MySQL, Redis and RabbitMQ can always be reached.
const RESERVED: u64 = 128;

/// Raises the limit on open files as far as it goes, since the usual 1,024 are far too few, and returns how many are
/// to spare for connections.
pub fn spare_files() -> u64 {
    if let Ok((_, most)) = getrlimit(Resource::RLIMIT_NOFILE) {
        let _ = setrlimit(Resource::RLIMIT_NOFILE, most.min(1 << 20), most);
    }
    let files = getrlimit(Resource::RLIMIT_NOFILE).map_or(u64::MAX, |(files, _)| files);
    files - RESERVED.min(files / 2)
}
