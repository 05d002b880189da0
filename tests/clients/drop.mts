// Runs a drop through openapi-fetch, with the types that openapi-typescript has generated. Takes the API's URL and the
// admin key.
import assert from "node:assert";
import { setTimeout } from "node:timers/promises";
import createClient from "openapi-fetch";
import type { paths } from "./firstcome.js";

const [baseUrl, key] = process.argv.slice(2);
const client = (bearer: string) => createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${bearer}` } });
const admin = client(key);
const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();

async function expect<T>(call: Promise<{ data?: T; error?: unknown }>): Promise<T> {
  const { data, error } = await call;
  assert(data, JSON.stringify(error));
  return data;
}

const entries: { fan: typeof admin; id: string }[] = [];

async function nextOffer() {
  for (let attempt = 0; attempt < 600; attempt++) {
    for (const { fan, id } of entries) {
      const entry = await expect(fan.GET("/v1/entries/{id}", { params: { path: { id } } }));
      if (entry.status === "offered" && entry.hold_id) return { fan, id, hold: entry.hold_id };
    }
    await setTimeout(100);
  }
  throw new Error("nobody got an offer");
}

const skus = ["typescript-shoe"];
await expect(admin.POST("/v1/products", { body: { sku: skus[0], name: "Shoe", stock: 1, price: 14900 } }));
const times = { entries_open_at: inSeconds(-3600), starts_at: inSeconds(2), ends_at: inSeconds(86400) };
const drop = await expect(admin.POST("/v1/drops", { body: { name: "TypeScript", skus, limit_per_customer: 1, ...times } }));

for (const id of ["ada", "bob"]) {
  const fan = client((await expect(admin.POST("/v1/customers/{id}/tokens", { params: { path: { id } } }))).token);
  const enter = (key: string) =>
    fan.POST("/v1/drops/{id}/entries", {
      params: { path: { id: drop.id }, header: { "Idempotency-Key": key }, query: { wait: 30 } },
      body: { skus },
    });
  entries.push({ fan, id: (await expect(enter("typescript-1"))).id });
  assert.equal((await enter("typescript-2")).error?.code, "already_entered");
}

const first = await nextOffer();
const left = await expect(first.fan.POST("/v1/entries/{id}/leave", { params: { path: { id: first.id } } }));
assert.equal(left.status, "left");
const second = await nextOffer();
const params = { header: { "Idempotency-Key": "typescript-3" }, query: { wait: 30 } };
const { id, total } = await expect(second.fan.POST("/v1/orders", { params, body: { holds: [second.hold] } }));
const payment = { reference: "typescript", amount: total };
const order = await expect(admin.POST("/v1/orders/{id}/pay", { params: { path: { id } }, body: payment }));
const draw = await expect(admin.GET("/v1/drops/{id}/draw", { params: { path: { id: drop.id } } }));
console.log(draw.status, order.status, order.total);
