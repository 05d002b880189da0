//! Builds the OpenAPI document from the routes' own descriptions, and adds what applies to all routes.

use axum::http::StatusCode;
use firstcome_core::domain::{EventType, Kind};
use serde_json::{Value, json};
use utoipa::{
    OpenApi,
    openapi::{
        self, ContentBuilder, Ref, RefOr, ResponseBuilder,
        path::{Operation, ParameterIn},
        security::{HttpAuthScheme, HttpBuilder, SecurityScheme},
    },
};

use crate::http::problem::Document;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Firstcome",
        description = "Orders, cart holds, drops and coupon claims for flash sales. The examples build \
        on each other from top to bottom. Authorize as `admin` first, and as `customer` once you have created a token. \
        Leave each `DELETE` until the end. The example drop sells `CAP`, which the example import of products creates."
    ),
    components(schemas(Document))
)]
struct Introduction;

pub fn document(routes: openapi::OpenApi) -> openapi::OpenApi {
    let mut document = Introduction::openapi().merge_from(routes);
    let components = document.components.get_or_insert_default();
    let admin = "The admin key, or a key with one of the operation's scopes. If no scope is listed, any key works.";
    for (name, text) in [("admin", admin), ("customer", "A customer's JWT, with `sub` and `exp`.")] {
        let scheme = HttpBuilder::new().scheme(HttpAuthScheme::Bearer).description(Some(text)).build();
        components.add_security_scheme(name, SecurityScheme::Http(scheme));
    }
    for path in document.paths.paths.values_mut() {
        let changes = [&mut path.post, &mut path.put, &mut path.patch, &mut path.delete].map(|it| (it.as_mut(), true));
        for (operation, is_change) in changes.into_iter().chain([(path.get.as_mut(), false)]) {
            let Some(operation) = operation else { continue };
            describe_parameters(operation);
            describe_responses(operation, is_change);
        }
    }
    // utoipa has no field for this keyword.
    let webhooks: Value = EventType::all().map(|event| (event.to_string(), describe_webhook(event))).collect();
    document.extensions = Some([("webhooks", webhooks)].into_iter().collect());
    document
}

fn describe_responses(operation: &mut Operation, is_change: bool) {
    let responses = &mut operation.responses.responses;
    for (status, response) in responses.iter_mut() {
        if let RefOr::T(response) = response
            && response.description.is_empty()
        {
            let reason = status.parse::<StatusCode>().ok().and_then(|status| status.canonical_reason());
            response.description = reason.unwrap_or_default().into();
        }
    }
    let problems = [
        (is_change, "400", "The body or the Idempotency-Key cannot be read."),
        (true, "401", "The key or token is missing, expired or invalid."),
        (true, "403", "This caller is not allowed to make this request."),
        (true, "404", "The resource does not exist, or belongs to another customer."),
        (is_change, "408", "The body did not arrive in time."),
        (is_change, "409", "The request conflicts with the current state; `code` gives the reason."),
        (is_change, "413", "The body is larger than 1 MiB, or the file is larger than 100 MB."),
        (true, "422", "The input is invalid; `errors` names the fields."),
        (true, "429", "This customer has exceeded the rate limit."),
        (true, "503", "The error is transient. Retry after the time in `Retry-After`."),
    ];
    for (_, status, text) in problems.into_iter().filter(|(applies, ..)| *applies) {
        let content = ContentBuilder::new().schema(Some(Ref::from_schema_name("Problem"))).build();
        let response = ResponseBuilder::new().description(text).content("application/problem+json", content);
        responses.insert(status.into(), response.build().into());
    }
}

fn describe_parameters(operation: &mut Operation) {
    // Each example needs its own idempotency key, because a reused key would be refused.
    let key = format!("{}-1", operation.operation_id.as_deref().unwrap_or_default());
    for parameter in operation.parameters.iter_mut().flatten() {
        let RefOr::T(parameter) = parameter else { continue };
        if parameter.name == "Idempotency-Key" {
            parameter.extensions = Some([("example", key.clone())].into_iter().collect());
        } else if parameter.parameter_in == ParameterIn::Query {
            // An empty query parameter counts as omitted. utoipa has no field for this keyword.
            parameter.extensions = Some([("allowEmptyValue", true)].into_iter().collect());
        }
    }
}

fn describe_webhook(event: EventType) -> Value {
    let data = match event {
        EventType::Record(Kind::Order, _) | EventType::PartlyRefunded | EventType::Exchanged | EventType::Fulfilled => {
            "Order"
        }
        EventType::Record(Kind::Hold, _) => "Hold",
        EventType::Record(Kind::Claim, _) => "Claim",
        EventType::Record(Kind::Entry, _) => "Entry",
        EventType::DiscrepancyFound => "Discrepancy",
    };
    let schema = json!({
        "type": "object",
        "required": ["type", "timestamp", "data"],
        "properties": {
            "type": { "type": "string", "enum": [event] },
            "timestamp": Ref::from_schema_name("Timestamp"),
            "data": Ref::from_schema_name(data),
        },
    });
    let header = |name| json!({ "name": name, "in": "header", "required": true, "schema": { "type": "string" } });
    let headers = ["webhook-id", "webhook-timestamp", "webhook-signature"].map(header);
    json!({ "post": {
        "tags": ["events"],
        "description": "Each event is delivered at least once, and is signed according to Standard Webhooks.",
        "parameters": headers,
        "requestBody": { "required": true, "content": { "application/json": { "schema": schema } } },
        "responses": {
            "2XX": { "description": "Acknowledges the delivery. Any other response, or none, leads to a retry." },
            "410": { "description": "Turns the webhook off." },
        },
    }})
}
