// Shows a sale's times in the visitor's own time zone, and countries in their language. The pages work without it.
const language = document.documentElement.lang;
// The visitor's own variant of the page's language decides the order of day and month.
const locale = navigator.languages.find((tag) => tag.split("-")[0] === language.split("-")[0]) ?? language;

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString(locale, {
    weekday: "short", year: "numeric", month: "short", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short",
  });
}

const countries = /** @type {HTMLSelectElement | null} */ (document.querySelector("select[name=country]"));
if (countries) {
  const [names, chosen] = [new Intl.DisplayNames(locale, { type: "region" }), countries.value];
  const options = [...countries.options].filter((option) => option.value);
  for (const option of options) option.text = names.of(option.value) ?? option.text;
  countries.append(...options.sort((one, other) => one.text.localeCompare(other.text, locale)));
  countries.value = chosen;
}
