//! Headless Chromium, driven over WebDriver.

use std::process::Command;

use firstcome_local::{Process, TempDir, free_port};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{Client, PATIENCE, Reply, eventually, until};

/// The key under which WebDriver gives an element's id.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";
const FLAGS: [&str; 9] = [
    "--headless",
    "--window-size=1280,900",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

pub struct Browser {
    session: Client,
    /// The driver's process. Chromium is its child, and ends with it.
    _driver: Process,
    _profile: TempDir,
}

impl Browser {
    pub async fn start() -> Self {
        let (port, profile) = (free_port().unwrap(), TempDir::new().unwrap());
        let mut command = Command::new("chromedriver");
        command.arg(format!("--port={port}")).env("TMPDIR", profile.path());
        let driver = Process::spawn("chromedriver", command, profile.path().join("driver.log"))
            .expect("the browser tests need chromium and chromedriver on PATH");
        let base = format!("http://127.0.0.1:{port}");
        let client = Client::new(base.clone());
        let probe = || async { Ok(Reply::try_to(client.request(Method::GET, "/status")).await.map(drop)?) };
        driver.wait_until_ready(PATIENCE, probe).await.unwrap();

        let mut flags = Vec::from(FLAGS.map(String::from));
        flags.push(format!("--user-data-dir={}", profile.path().join("profile").display()));
        // Chromium's sandbox does not start as root.
        flags.extend(nix::unistd::geteuid().is_root().then(|| "--no-sandbox".to_owned()));
        let wanted = json!({ "goog:chromeOptions": { "args": flags }, "goog:loggingPrefs": { "browser": "SEVERE" } });
        let session = client.post("/session", json!({ "capabilities": { "alwaysMatch": wanted } })).await.expect(200);
        let session = Client::new(format!("{base}/session/{}", session["value"]["sessionId"].as_str().unwrap()));
        Self { session, _driver: driver, _profile: profile }
    }

    async fn command(&self, path: &str, body: Value) -> Value {
        self.session.post(path, body).await.expect(200)["value"].take()
    }

    pub async fn open(&self, url: &str) {
        self.command("/url", json!({ "url": url })).await;
    }

    /// Lays pages out for a screen of `width` pixels from now on. It emulates the screen, because a window cannot be
    /// made as narrow as a phone.
    pub async fn set_width(&self, width: u32) {
        let screen = json!({ "width": width, "height": 640, "deviceScaleFactor": 1, "mobile": false });
        let command = json!({ "cmd": "Emulation.setDeviceMetricsOverride", "params": screen });
        self.command("/goog/cdp/execute", command).await;
    }

    /// Makes the timeouts that pages set `factor` times shorter from now on. Their order stays the same.
    pub async fn hurry_timeouts(&self, factor: u32) {
        let source = format!(
            "{{ const wait = window.setTimeout; \
             window.setTimeout = (act, millis = 0, ...rest) => wait(act, millis / {factor}, ...rest); }}"
        );
        let command = json!({ "cmd": "Page.addScriptToEvaluateOnNewDocument", "params": { "source": source } });
        self.command("/goog/cdp/execute", command).await;
    }

    /// Runs the body of a function in the page.
    pub async fn run(&self, script: &str, arguments: Value) -> Value {
        self.command("/execute/sync", json!({ "script": script, "args": arguments })).await
    }

    /// Waits for the element, and returns its path in the session.
    async fn find(&self, xpath: &str) -> String {
        eventually(&format!("the page has {xpath}"), async || {
            let found = self.session.post("/element", json!({ "using": "xpath", "value": xpath })).await;
            found.json["value"][ELEMENT].as_str().map(|id| format!("/element/{id}"))
        })
        .await
    }

    /// Clicks the first link, button, option or label with this text.
    pub async fn click(&self, text: &str) {
        let clickable = "self::a or self::button or self::option or self::label";
        let element = self.find(&format!("//*[{clickable}][normalize-space() = '{text}']")).await;
        self.command(&format!("{element}/click"), json!({})).await;
    }

    /// Accepts the page's confirmation dialog.
    pub async fn confirm(&self) {
        until("the page asks", async || self.session.post("/alert/accept", json!({})).await.status == 200).await;
    }

    pub async fn fill(&self, name: &str, text: &str) {
        let element = self.find(&format!("//*[@name = '{name}']")).await;
        self.command(&format!("{element}/clear"), json!({})).await;
        self.command(&format!("{element}/value"), json!({ "text": text })).await;
    }

    /// Focuses the first field with this name, and presses these keys.
    pub async fn press(&self, name: &str, keys: &str) {
        let element = self.find(&format!("//*[@name = '{name}']")).await;
        self.command(&format!("{element}/value"), json!({ "text": keys })).await;
    }

    /// Sets a date picker's value directly, because the keys to type depend on the browser's language.
    pub async fn pick(&self, name: &str, value: &str) {
        self.find(&format!("//*[@name = '{name}']")).await;
        self.run("document.getElementsByName(arguments[0])[0].value = arguments[1]", json!([name, value])).await;
    }

    /// Waits until the text of the first element that `selector` finds passes `check`, and returns that text.
    pub async fn read(&self, selector: &str, check: impl Fn(&str) -> bool) -> String {
        let script = json!({ "script": "return document.querySelector(arguments[0])?.innerText", "args": [selector] });
        eventually(&format!("{selector} has the expected text"), async || {
            let reply = self.session.post("/execute/sync", script.clone()).await;
            reply.json["value"].as_str().filter(|text| check(text)).map(str::to_owned)
        })
        .await
    }

    pub async fn see(&self, selector: &str, text: &str) {
        self.read(selector, |shown| shown.contains(text)).await;
    }

    /// Fails if a script threw, or the content security policy had to block something.
    pub async fn close(self) {
        let log = self.command("/se/log", json!({ "type": "browser" })).await;
        // Network errors are ignored, because the browser logs a refused form as a failed request.
        let errors: Vec<_> = log.as_array().unwrap().iter().filter(|entry| entry["source"] != "network").collect();
        assert!(errors.is_empty(), "{errors:#?}");
    }
}
