//! A field that was filled in either has an effect or gets an error.
//!
//! The fields are read from the rendered pages, so a new field is tried without a change here. A new form makes these
//! tests fail until it has a scene.

mod html;
mod scenes;
mod searches;
mod templates;

use chrono::{Days, Utc};
use firstcome_tests::{Reply, until};
use reqwest::Method;
use serde_json::json;

use self::{
    html::{Control, Form},
    scenes::{Scene, Stage},
};

/// This text is valid as a name, an id, a reference, a count and an amount. Nothing else in a shop starts with it.
const SAMPLE: &str = "77712";
const SAMPLE_TIME: &str = "2097-03-04T05:06";

/// Returns the page's forms that change something and have a field.
fn forms_to_try(page: &Reply) -> Vec<Form> {
    let mut forms = html::forms(&page.text);
    forms.retain(|form| form.is_post && !form.fields.is_empty());
    for form in &forms {
        let action = html::pattern(&form.action);
        assert!(scenes::all_actions().contains(&action.as_str()), "the form {action} needs a scene in scenes.rs");
    }
    forms
}

/// A form in a new scene, filled in with the scene's usual values.
struct Trial {
    scene: Scene,
    form: Form,
    evidence_before: String,
}

impl Trial {
    async fn prepare(stage: &Stage, action: &str) -> Self {
        let scene = stage.set_up(action).await;
        let forms = forms_to_try(&stage.operator.page(&scene.page).await);
        let form = forms.into_iter().find(|form| html::pattern(&form.action) == action);
        let mut form = form.unwrap_or_else(|| panic!("{} has no form for {action}", scene.page));
        for (name, value) in &scene.usual {
            form.set(name, Some(value.as_str()));
        }
        Self { evidence_before: stage.read_evidence(&scene).await, scene, form }
    }

    async fn send(&self, stage: &Stage) -> Reply {
        let Form { action, values, has_file, .. } = &self.form;
        let request = match has_file {
            true => stage.operator.with_file(action, values, scenes::FILE),
            false => stage.operator.request(Method::POST, action).form(values),
        };
        Reply::to(request).await
    }

    /// Returns how many more words start with `trace` in this evidence than before the form was sent.
    fn gain(&self, evidence: &str, trace: &str) -> isize {
        let count = |text: &str| {
            text.match_indices(trace).filter(|(at, _)| !text[..*at].ends_with(char::is_alphanumeric)).count() as isize
        };
        count(evidence) - count(&self.evidence_before)
    }

    /// Sets one field to the text `futile` if that is given, and otherwise to an unusual value. Returns the trace: the
    /// text that the change must leave in the evidence.
    async fn change(&mut self, stage: &Stage, index: usize, futile: Option<&str>) -> String {
        let (form, name) = (&self.form, self.form.fields[index].name.clone());
        let (value, trace) = match &form.fields[index].control {
            Control::Text if futile.is_some() => (futile.map(str::to_owned), SAMPLE.to_owned()),
            Control::Text => {
                let (text, trace) = sample_text(stage, &name).await;
                (Some(text), trace)
            }
            Control::Time => (Some(SAMPLE_TIME.to_owned()), SAMPLE_TIME.to_owned()),
            Control::Date => (Some(SAMPLE_TIME[..10].to_owned()), SAMPLE_TIME[..10].to_owned()),
            Control::Switch if form.has(&name, "on") => (None, format!("\"{name}\":false")),
            Control::Switch => (Some("on".to_owned()), format!("\"{name}\":true")),
            Control::OneOf(choices) | Control::AnyOf(choices) => {
                // A drop matches people by `identity` even if no box is ticked.
                let other = choices.iter().find(|choice| !form.has(&name, choice) && *choice != "identity").unwrap();
                (Some(other.clone()), other.clone())
            }
        };
        match (matches!(form.fields[index].control, Control::AnyOf(_)), value) {
            (true, Some(further)) => self.form.values.push((name.clone(), further)),
            (_, value) => self.form.set(&name, value.as_deref()),
        }
        // These effects do not show under the field's own name.
        match name.as_str() {
            "restock" | "back_on_sale" => "Back on sale".into(),
            "old_back_on_sale" => "Not put back on sale".into(),
            "from" => format!("× {trace}:"),
            "send_email" => "invitation".into(),
            "requalify" => "requalified: yes".into(),
            "trust" => format!("\"resolution\":\"{trace}\""),
            _ => trace,
        }
    }
}

/// Returns the text to type, and its trace. A field that would refuse [`SAMPLE`] gets a valid text, so that its effect
/// is tested.
async fn sample_text(stage: &Stage, field: &str) -> (String, String) {
    let unique = format!("{SAMPLE}-{}", stage.fresh_name());
    let (text, trace) = match field {
        "email" => (format!("{unique}@home.example"), SAMPLE),
        "phone" => (format!("+{SAMPLE}34567"), SAMPLE),
        "url" | "tracking_url" | "page.image_url" | "page.terms_url" => {
            (format!("{}/{SAMPLE}", stage.webhook_url()), SAMPLE)
        }
        "code_format" => (format!("{SAMPLE}-########"), SAMPLE),
        "reference" | "rest_reference" => (unique, SAMPLE),
        "locale" => ("ko".into(), "\"locale\":\"ko\""),
        "discount.percent" => ("12.5".into(), "\"percent\":12.5"),
        "amount" => ("7.71".into(), "7.71 USD"),
        "seconds" => {
            // The deadline falls at noon, so its date does not depend on how long the form takes to send.
            let now = Utc::now();
            let noon = (now.date_naive() + Days::new(100)).and_hms_opt(12, 0, 0).unwrap().and_utc();
            return ((noon - now).num_seconds().to_string(), noon.format("%-d %b %Y").to_string());
        }
        "skus" | "discount.skus" => {
            stage.shop.add_product(&unique, 1, json!({})).await;
            (unique, SAMPLE)
        }
        _ => (SAMPLE.into(), SAMPLE),
    };
    (text, trace.to_owned())
}

/// Returns a valid text that can have no effect, and so must be refused. It is tried in addition to the sample.
fn futile_text(field: &str) -> Option<&'static str> {
    // This is less than the time that is left, so it cannot extend anything.
    (field == "seconds").then_some("1")
}

fn is_refusal(reply: &Reply) -> bool {
    // If there are no strikes to clear, the console shows a notice instead of an error, because the second half of a
    // double click also finds none.
    let found_nothing = reply.header("location").is_some_and(|path| path.ends_with("done=nothing_to_clear"));
    found_nothing || [409, 422].contains(&reply.status)
}

/// Sends each form with its usual values, and then once for each field with that field changed. The changed form must
/// leave its trace in the evidence more often than the usual form did.
async fn try_every_field(actions: &[&str]) {
    let stage = Stage::open().await;
    for action in actions {
        let usual = Trial::prepare(&stage, action).await;
        let reply = usual.send(&stage).await;
        assert!(reply.status < 400 && !is_refusal(&reply), "{action} refuses its usual values: {}", reply.text);
        let usual_evidence = stage.read_evidence(&usual.scene).await;
        let fields = usual.form.fields.iter().enumerate();
        let samples = fields.clone().map(|(index, field)| (index, field, None));
        let futile = fields.filter_map(|(index, field)| Some((index, field, Some(futile_text(&field.name)?))));
        for (index, field, futile) in samples.chain(futile) {
            let mut trial = Trial::prepare(&stage, action).await;
            let trace = trial.change(&stage, index, futile).await;
            let reply = trial.send(&stage).await;
            if is_refusal(&reply) {
                continue;
            }
            assert!(reply.status < 400, "`{}` of {action}: {}", field.name, reply.text);
            let usual_gain = usual.gain(&usual_evidence, &trace);
            let has_effect = async || trial.gain(&stage.read_evidence(&trial.scene).await, &trace) > usual_gain;
            until(&format!("`{}` of {action}, which got no error, shows as `{trace}`", field.name), has_effect).await;
        }
    }
    stage.shop.close().await;
}

#[tokio::test]
async fn each_field_about_products_and_campaigns_has_an_effect_or_gets_an_error() {
    try_every_field(scenes::CATALOGUE).await;
}

#[tokio::test]
async fn each_field_about_drops_has_an_effect_or_gets_an_error() {
    try_every_field(scenes::DROPS).await;
}

#[tokio::test]
async fn each_field_of_the_back_office_has_an_effect_or_gets_an_error() {
    try_every_field(scenes::BACK_OFFICE).await;
}

#[tokio::test]
async fn each_field_of_a_mapping_has_an_effect_or_gets_an_error() {
    try_every_field(scenes::MAPPING).await;
}
