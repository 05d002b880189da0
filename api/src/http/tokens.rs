//! Signs and verifies customers' tokens.

use std::{borrow::Cow, sync::Arc};

use firstcome_core::{
    domain::{CustomerId, ErrorCode, KeyId, Pass, Timestamp},
    input::{NewToken, fields::GivenCustomerId},
};
use firstcome_shared::runtime::{Supervisor, clock};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, errors::ErrorKind};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{
    KeySet, Problem, Result,
    verified::{Verified, VerifiedTokens},
};
use crate::settings::{GROUPS_CLAIM, Settings};

/// JWT libraries set `nbf` to the current time, and the shop's clock may be ahead of this server's clock.
const NOT_BEFORE_LEEWAY_SECONDS: i64 = 60;

/// The claim with the id of the key that created the token. Tokens that the shop signs itself, and tokens that the
/// admin key creates, do not have this claim.
const KEY_CLAIM: &str = "firstcome_key";

const IDENTITIES_CLAIM: &str = "identities";

pub struct Tokens {
    signing: EncodingKey,
    /// The token secret, and the previous token secret if one is set.
    secrets: Vec<DecodingKey>,
    provider: Option<Arc<KeySet>>,
    verified: VerifiedTokens,
    /// The validation rules for HS256. A provider's token is checked with a copy that has its key's algorithm.
    validation: Validation,
    /// Unless this list is empty, every token must name one of these audiences.
    audiences: Vec<String>,
    groups_claim: String,
    /// The `iss` and `aud` of the tokens that are signed here.
    fixed_claims: Map<String, Value>,
}

#[derive(Deserialize)]
struct Claims {
    sub: GivenCustomerId,
    nbf: Option<f64>,
    exp: Option<f64>,
    /// The other claims are untyped, because a shop or a provider may use any name for a value of any type.
    #[serde(flatten)]
    others: Map<String, Value>,
}

impl Claims {
    /// Finds a claim by name. A name that starts with a slash is a path to a nested value. Dots cannot mark nesting,
    /// because Auth0's claim names are URLs.
    fn find(&self, name: &str) -> Option<&Value> {
        let Some(path) = name.strip_prefix('/') else { return self.others.get(name) };
        let (outer, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        self.others.get(outer)?.pointer(rest)
    }

    /// Supabase and Firebase give a new anonymous id to any visitor who asks, without a sign-up.
    fn is_anonymous(&self) -> bool {
        self.others.get("is_anonymous").and_then(Value::as_bool) == Some(true)
            || self.others.get("firebase").is_some_and(|firebase| firebase["sign_in_provider"] == "anonymous")
    }
}

/// Returns the strings in a claim that is either one string or a list of strings.
fn texts(claim: Option<&Value>) -> impl Iterator<Item = &str> {
    let values =
        claim.into_iter().flat_map(|claim| claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice));
    values.filter_map(Value::as_str)
}

impl Tokens {
    pub fn start(settings: &Settings, supervisor: &Supervisor) -> anyhow::Result<Self> {
        let Settings { token_issuer, token_audience, token_secret, token_secret_previous, .. } = settings;
        let fixed = [("iss", token_issuer.as_ref()), ("aud", token_audience.first())].into_iter();
        let fixed_claims = Map::from_iter(fixed.filter_map(|(name, value)| Some((name.into(), json!(value?)))));
        let mut validation = Validation::new(Algorithm::HS256);
        // By default, the library accepts a token for one minute after its `exp`.
        validation.leeway = 0;
        validation.required_spec_claims.extend(token_issuer.is_some().then(|| "iss".to_owned()));
        validation.iss = token_issuer.clone().map(|issuer| [issuer].into());
        // The library checks only `aud`, but the access tokens of Amazon Cognito have `client_id` instead.
        validation.validate_aud = false;

        let provider = settings.jwks_url.as_ref().map(KeySet::new).transpose()?.map(Arc::new);
        if let Some(provider) = provider.clone() {
            supervisor.spawn_endless("key set", provider.keep_current());
        }
        let secrets = [token_secret].into_iter().chain(token_secret_previous);
        let secrets =
            secrets.map(|secret| DecodingKey::from_secret(secret.expose().as_bytes())).collect::<Result<_, _>>()?;
        let signing = EncodingKey::from_secret(token_secret.expose().as_bytes())?;
        let (audiences, groups_claim) = (token_audience.clone(), settings.groups_claim.clone());
        let verified = VerifiedTokens::default();
        Ok(Self { signing, secrets, provider, verified, validation, audiences, groups_claim, fixed_claims })
    }

    pub fn sign(&self, customer: &CustomerId, new: &NewToken, expires_at: Timestamp, made_by: Option<KeyId>) -> String {
        let mut claims = self.fixed_claims.clone();
        claims.extend([("sub".into(), json!(customer)), ("exp".into(), expires_at.seconds().into())]);
        if let Some(key) = made_by {
            claims.insert(KEY_CLAIM.into(), json!(key));
        }
        for (claim, names) in [(GROUPS_CLAIM, &new.groups), (IDENTITIES_CLAIM, &new.identities)] {
            if !names.is_empty() {
                claims.insert(claim.into(), names.iter().map(|it| it.0.as_str()).collect());
            }
        }
        jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &self.signing).expect("the key suits HS256")
    }

    pub async fn verify(&self, token: &str) -> Result<Verified> {
        let header = self.provider.as_ref().and_then(|set| Some((set, jsonwebtoken::decode_header(token).ok()?)));
        let Some((provider, header)) = header.filter(|(_, header)| header.alg != Algorithm::HS256) else {
            let (claims, _) = decode(token, &self.secrets, |secret| (secret, Cow::Borrowed(&self.validation)))?;
            return self.admit(claims, true);
        };
        if let Some(verified) = self.verified.get(token) {
            return Ok(verified);
        }
        let keys = provider.find(header.kid.as_deref()).await?;
        let (claims, key) = decode(token, &keys, |it| {
            (&it.key, Cow::Owned(Validation { algorithms: vec![it.algorithm], ..self.validation.clone() }))
        })?;
        let expires_at = claims.exp.unwrap_or_default() as i64;
        self.admit(claims, false).inspect(|verified| self.verified.add(token, verified.clone(), expires_at, key))
    }

    /// Checks the claims of a token that has a valid signature. `is_own` says that the token secret has signed it.
    fn admit(&self, claims: Claims, is_own: bool) -> Result<Verified> {
        if let Some(reason) = self.refusal_reason(&claims) {
            return Err(Problem::new(ErrorCode::Unauthorized, reason));
        }
        // The setting may name a provider's claim for groups. The shop's own tokens can still use the default claim.
        let groups = claims.find(&self.groups_claim).or(claims.find(GROUPS_CLAIM).filter(|_| is_own));
        let groups = texts(groups).map(str::to_owned).collect();
        // A blank text would make one person of all customers whom the shop knows nothing about.
        let identities =
            texts(claims.find(IDENTITIES_CLAIM)).filter(|it| !it.trim().is_empty()).map(str::to_owned).collect();
        let made_by = claims.find(KEY_CLAIM).filter(|_| is_own).and_then(|id| id.as_str()?.parse::<KeyId>().ok());
        Ok(Verified { customer: claims.sub.0, pass: Pass { groups, identities, ..Pass::default() }, made_by })
    }

    /// Returns the reason to refuse a token that the library has accepted, if there is a reason.
    fn refusal_reason(&self, claims: &Claims) -> Option<&'static str> {
        let mut named = texts(claims.others.get("aud")).chain(texts(claims.others.get("client_id")));
        let is_for_us = self.audiences.is_empty() || named.any(|name| self.audiences.iter().any(|it| it == name));
        if claims.nbf.is_some_and(|start| start > (clock::now().seconds() + NOT_BEFORE_LEEWAY_SECONDS) as f64) {
            Some("The token is not valid yet.")
        } else if !is_for_us {
            Some("Neither the token's `aud` nor its `client_id` matches FIRSTCOME_TOKEN_AUDIENCE.")
        } else if texts(claims.find(IDENTITIES_CLAIM)).count() > Pass::MAX_IDENTITIES {
            Some("The token has more than 16 `identities`.")
        } else if claims.is_anonymous() {
            Some("The token is anonymous, so per-customer limits cannot apply. The customer must sign in.")
        } else {
            None
        }
    }
}

/// Decodes the token with the first of `keys` that matches its signature, and returns that key too.
fn decode<'a, Key>(
    token: &str,
    keys: &'a [Key],
    rules_of: impl Fn(&'a Key) -> (&'a DecodingKey, Cow<'a, Validation>),
) -> Result<(Claims, &'a Key)> {
    use ErrorKind::{InvalidAlgorithm, InvalidEcdsaKey, InvalidSignature};
    let refuse = |reason: &ErrorKind| Problem::new(ErrorCode::Unauthorized, explain(reason));
    for key in keys {
        let (decoding, validation) = rules_of(key);
        match jsonwebtoken::decode(token, decoding, &validation) {
            Ok(decoded) => return Ok((decoded.claims, key)),
            // A mathematically invalid key fails only when it is used. Such a key cannot have signed the token.
            Err(error) if matches!(error.kind(), InvalidSignature | InvalidAlgorithm | InvalidEcdsaKey) => {}
            Err(error) => return Err(refuse(error.kind())),
        }
    }
    Err(refuse(&InvalidSignature))
}

fn explain(reason: &ErrorKind) -> String {
    match reason {
        ErrorKind::ExpiredSignature => "The token has expired.".into(),
        ErrorKind::InvalidSignature => {
            "The token is not signed with the token secret (HS256), nor with a key of the identity provider.".into()
        }
        ErrorKind::InvalidIssuer => "The token's `iss` is not FIRSTCOME_TOKEN_ISSUER.".into(),
        ErrorKind::MissingRequiredClaim(name) => format!("The token has no `{name}`."),
        _ => "The credential is neither a key nor a token with `exp` and a `sub` of 1 to 128 bytes.".into(),
    }
}
