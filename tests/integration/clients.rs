//! Standard generators build clients from `/openapi.json`, and the scripts in `tests/clients` run a drop with them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use firstcome_local::TempDir;
use firstcome_tests::{ADMIN_KEY, Shop};
use tokio::process::Command;

const DROP_RESULT: &str = "drawn paid 14900\n";

/// Creates a folder that contains the OpenAPI document and this script.
async fn workshop(shop: &Shop, script: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("openapi.json"), shop.admin().get("/openapi.json").await.text).unwrap();
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("clients").join(script), folder.path().join(script)).unwrap();
    folder
}

/// Returns the folder of a generator's executable. The dependencies of its clients are installed beside it.
pub fn home_of(generator: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    std::env::split_paths(&path)
        .find(|it| it.join(generator).exists())
        .unwrap_or_else(|| panic!("{generator} is not on PATH"))
}

async fn run(folder: &TempDir, program: impl AsRef<Path>, arguments: &str) -> String {
    let mut command = Command::new(program.as_ref());
    command.args(arguments.split(' ')).current_dir(folder).env("no_proxy", "*").kill_on_drop(true);
    let output = command.output().await.unwrap();
    let [said, complained] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{}: {said}{complained}", program.as_ref().display());
    said
}

#[tokio::test]
async fn a_generated_python_client_runs_a_drop() {
    let shop = Shop::open().await;
    let (folder, home) = (workshop(&shop, "drop.py").await, home_of("openapi-python-client"));
    // Otherwise the generator would format its output, with a program that may not be installed.
    fs::write(folder.path().join("config.json"), r#"{"post_hooks": []}"#).unwrap();
    let generate =
        "generate --path openapi.json --config config.json --meta none --output-path firstcome --fail-on-warning";
    run(&folder, "openapi-python-client", generate).await;
    let script = format!("drop.py http://127.0.0.1:{} {ADMIN_KEY}", shop.apis[0].port);
    assert_eq!(run(&folder, home.join("python3"), &script).await, DROP_RESULT);
    shop.close().await;
}

#[tokio::test]
async fn a_generated_typescript_client_runs_a_drop() {
    let shop = Shop::open().await;
    let (folder, home) = (workshop(&shop, "drop.mts").await, home_of("openapi-typescript"));
    std::os::unix::fs::symlink(home.join("../lib/node_modules"), folder.path().join("node_modules")).unwrap();
    run(&folder, "openapi-typescript", "openapi.json --output firstcome.d.ts").await;
    run(&folder, "tsc", "--strict --skipLibCheck --module nodenext --target es2022 --types node drop.mts").await;
    let script = format!("drop.mjs http://127.0.0.1:{} {ADMIN_KEY}", shop.apis[0].port);
    assert_eq!(run(&folder, "node", &script).await, DROP_RESULT);
    shop.close().await;
}
