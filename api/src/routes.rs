//! Every route, and the OpenAPI document that is generated from them.

use std::time::Duration;

use axum::{
    Router,
    http::{HeaderName, Method, header},
    response::Redirect,
    routing::get,
};
use tower_http::cors::CorsLayer;
use utoipa::{
    OpenApi,
    openapi::{
        self, Components, ContentBuilder, Ref, RefOr, Required, ResponseBuilder, Schema,
        path::{Operation, ParameterIn},
        security::{HttpAuthScheme, HttpBuilder, SecurityScheme},
    },
};
use utoipa_axum::router::OpenApiRouter;
use utoipa_swagger_ui::{Config, SwaggerUi};

use crate::{
    app::App,
    books, campaigns, console, customers,
    http::{Problem, problem::Document},
    pages, products, records, webhooks,
};

#[derive(OpenApi)]
#[openapi(
    info(title = "Firstcome", description = "Orders, cart holds and coupon claims for flash sales."),
    components(schemas(Document))
)]
struct Description;

pub fn router(app: &App) -> Router {
    let (api, mut description) = OpenApiRouter::with_openapi(Description::openapi())
        .merge(records::routes())
        .merge(products::routes())
        .merge(customers::routes())
        .merge(campaigns::routes())
        .merge(books::routes())
        .merge(webhooks::routes())
        .split_for_parts();
    describe_conventions(&mut description);
    let api = api.method_not_allowed_fallback(async || Problem::method_not_allowed());
    // The default would send the document to an online validator.
    let docs =
        SwaggerUi::new("/docs").url("/openapi.json", description).config(Config::default().validator_url("none"));

    with_cors(api, app)
        .merge(pages::routes())
        .merge(console::routes())
        .merge(docs)
        .route("/", get(async || Redirect::temporary("docs/")))
        .method_not_allowed_fallback(async || Problem::method_not_allowed())
        .fallback(async || Problem::not_found("path"))
        .with_state(app.clone())
}

fn with_cors(api: Router<App>, app: &App) -> Router<App> {
    let origins: Vec<_> = app.settings.cors_origins.iter().flatten().cloned().collect();
    if origins.is_empty() {
        return api;
    }
    let named = HeaderName::from_static;
    api.layer(
        CorsLayer::new()
            .allow_origin(origins)
            .allow_methods([Method::GET, Method::POST])
            .allow_headers([
                header::AUTHORIZATION,
                header::CONTENT_TYPE,
                named("idempotency-key"),
                named("last-event-id"),
            ])
            .expose_headers([header::LOCATION, header::RETRY_AFTER, named("idempotent-replayed")])
            .max_age(Duration::from_secs(3600)),
    )
}

/// Adds what holds for every operation: the two kinds of caller, and problem documents.
fn describe_conventions(description: &mut openapi::OpenApi) {
    let components = description.components.get_or_insert_default();
    for (name, text) in [("admin", "The admin key."), ("customer", "A JWT, HS256, with `sub` and `exp`.")] {
        let scheme = HttpBuilder::new().scheme(HttpAuthScheme::Bearer).description(Some(text)).build();
        components.add_security_scheme(name, SecurityScheme::Http(scheme));
    }
    for path in description.paths.paths.values_mut() {
        let operations = [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete];
        for operation in operations.into_iter().flatten() {
            describe_leniency(operation, components);
            for (status, text) in [("4XX", "Refused; `code` says why."), ("503", "Try again after `Retry-After`.")] {
                let content = ContentBuilder::new().schema(Some(Ref::from_schema_name("Problem"))).build();
                let response = ResponseBuilder::new().description(text).content("application/problem+json", content);
                operation.responses.responses.insert(status.into(), response.build().into());
            }
        }
    }
}

/// A query parameter without a value counts as left out, and no body at all as an object without fields.
fn describe_leniency(operation: &mut Operation, components: &Components) {
    for parameter in operation.parameters.iter_mut().flatten() {
        if let RefOr::T(parameter) = parameter
            && parameter.parameter_in == ParameterIn::Query
        {
            // utoipa has no field for this keyword.
            parameter.extensions = Some([("allowEmptyValue", true)].into_iter().collect());
        }
    }
    if let Some(RefOr::T(body)) = &mut operation.request_body
        && let Some(RefOr::T(content)) = body.content.values().next()
        && let Some(RefOr::Ref(reference)) = &content.schema
        && let Some((_, name)) = reference.ref_location.rsplit_once('/')
        && let Some(RefOr::T(Schema::Object(object))) = components.schemas.get(name)
        && object.required.is_empty()
    {
        body.required = Some(Required::False);
    }
}
