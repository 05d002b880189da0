//! The console over HTTP, as a browser without scripts would use it.

mod access;
mod activity;
mod books;
mod campaigns;
mod deals;
mod deleting;
mod every_field;
mod finding;
mod forms;
mod import_mapping;
mod import_previews;
mod imports;
mod keys;
mod overview;
mod products;
mod records;
mod webhooks;

use firstcome_tests::{ADMIN_KEY, Client, Reply, Setup, Shop};
use reqwest::{Method, RequestBuilder};

type Fields<'a> = &'a [(&'a str, &'a str)];

pub const MARKUP: &str = r#"<img src=x onerror="document.title=1">"#;

async fn shop_in_berlin() -> Shop {
    Shop::with(Setup { settings: vec![("TIME_ZONE", "Europe/Berlin".into())], ..Setup::default() }).await
}

fn login(client: &Client, key: &str) -> RequestBuilder {
    client.request(Method::POST, "/admin/login").form(&[("key", key)])
}

fn set_cookies(reply: &Reply) -> Vec<&str> {
    reply.headers.get_all("set-cookie").iter().map(|cookie| cookie.to_str().unwrap()).collect()
}

#[track_caller]
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = text.split_once(start).unwrap_or_else(|| panic!("no `{start}` in {text}"));
    rest.split_once(end).unwrap().0
}

fn hidden_fields(html: &str) -> Vec<(String, String)> {
    let value = |input| between(input, r#"value=""#, "\"").replace("&#34;", "\"").replace("&#38;", "&");
    let inputs = html.split(r#"<input type="hidden" "#).skip(1);
    inputs.map(|input| (between(input, r#"name=""#, "\"").into(), value(input))).collect()
}

/// Returns the error message that the page shows beside a field.
#[track_caller]
fn error_of<'a>(page: &'a Reply, field: &str) -> &'a str {
    between(&page.text, &format!(r#"id="{field}-help" class="error">"#), "<")
}

#[track_caller]
pub fn value_of<'a>(page: &'a Reply, field: &str) -> &'a str {
    between(between(&page.text, &format!(r#"name="{field}""#), ">"), r#"value=""#, "\"")
}

#[track_caller]
fn assert_shows(page: &Reply, texts: &[&str]) {
    for text in texts {
        assert!(page.text.contains(text), "no `{text}` in {}", page.text);
    }
}

/// A browser that has logged in.
#[derive(Clone)]
pub struct Operator {
    client: Client,
    cookies: String,
}

impl Operator {
    pub async fn of(shop: &Shop) -> Self {
        Self::with_key(shop, ADMIN_KEY).await
    }

    pub async fn with_key(shop: &Shop, key: &str) -> Self {
        let client = shop.apis[0].client.clone();
        let reply = Reply::to(login(&client, key)).await;
        let cookies: Vec<_> = set_cookies(&reply).iter().map(|cookie| cookie.split(';').next().unwrap()).collect();
        Self { client, cookies: cookies.join("; ") }
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, path).header("cookie", &self.cookies)
    }

    pub async fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path)).await
    }

    pub async fn page(&self, path: &str) -> Reply {
        let page = self.get(path).await;
        assert_eq!(page.status, 200, "{path}: {}", page.text);
        page
    }

    /// Fills in the form with this action on the page at `path`.
    async fn fill(&self, path: &str, action: &str, fields: Fields<'_>) -> RequestBuilder {
        self.fill_in(&self.page(path).await, action, fields)
    }

    fn fill_in(&self, page: &Reply, action: &str, fields: Fields<'_>) -> RequestBuilder {
        let form = between(&page.text, &format!(r#"action="{action}""#), "</form>");
        for (name, _) in fields {
            assert!(form.contains(&format!(r#"name="{name}""#)), "no `{name}` in {form}");
        }
        let typed = fields.iter().map(|&(name, value)| (name.into(), value.into()));
        self.request(Method::POST, action).form(&Vec::from_iter(hidden_fields(form).into_iter().chain(typed)))
    }

    /// Builds the request of a form whose last field is a file.
    fn with_file(&self, action: &str, fields: &[(String, String)], file: &str) -> RequestBuilder {
        let part =
            |name: &str, text: &str| format!("--edge\r\nContent-Disposition: form-data; name={name}\r\n\r\n{text}\r\n");
        let parts = String::from_iter(fields.iter().map(|(name, value)| part(&format!("\"{name}\""), value)));
        let body = parts + &part("\"file\"; filename=\"a.csv\"", file) + "--edge--\r\n";
        self.request(Method::POST, action).header("content-type", "multipart/form-data; boundary=edge").body(body)
    }

    pub async fn send(&self, path: &str, action: &str, fields: Fields<'_>) -> Reply {
        Reply::to(self.fill(path, action, fields).await).await
    }

    /// Sends the form twice concurrently and then once more. Returns the page that all three requests lead to.
    pub async fn send_thrice(&self, path: &str, action: &str, fields: Fields<'_>) -> Reply {
        let form = self.fill(path, action, fields).await;
        let send = || Reply::to(form.try_clone().unwrap());
        let (first, second) = tokio::join!(send(), send());
        let third = send().await;
        for reply in [&first, &second, &third] {
            assert_eq!((reply.status, reply.header("location")), (303, first.header("location")), "{}", reply.text);
        }
        self.page(first.header("location").unwrap()).await
    }

    /// Returns the table rows from every page of a list.
    async fn rows(&self, path: &str) -> Vec<String> {
        let (mut rows, mut next) = (Vec::new(), Some(path.to_owned()));
        while let Some(path) = next {
            let page = self.page(&path).await;
            rows.extend(between(&page.text, "<tbody>", "</tbody>").split("<tr>").skip(1).map(str::to_owned));
            let link = r#"rel="next" href=""#;
            next = page.text.contains(link).then(|| between(&page.text, link, "\"").replace("&#38;", "&"));
        }
        rows
    }
}
