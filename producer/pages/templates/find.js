// The search box of a static site, which has no server to read an id.

// The whole text must be an id, its address or arXiv's own DOI. Digits inside another DOI, as in
// 10.3389/fnins.2011.00073, only look like one.
const ADDRESS = /(?:https?:\/\/)?(?:[a-z]+\.)?arxiv\.org\/[a-z-]+\//;
const ARXIV_DOI = /(?:(?:https?:\/\/)?(?:dx\.|www\.)?doi\.org\/|doi:\s?)?10\.48550\/arxiv\./;
const LABEL = /arxiv\s?:?\s?/;
const ID = /(?:(\d{4}\.\d{4,5})|([a-z-]+)(?:\.[a-z-]+)?\/(\d{7}))/;
const ENDING = /(?:v\d+)?(?:\.pdf)?\/?(?:[?#]\S*|\s?\[[a-z.-]+\])?[.,;)]*/;
const ARXIV_ID = new RegExp(
  `^\\(?(?:${ADDRESS.source}|${ARXIV_DOI.source}|${LABEL.source})?${ID.source}${ENDING.source}$`,
);

const form = document.querySelector(".finder");
const message = form.querySelector("[role=status]");

function openIfPresent(id) {
  const page = `paper/${id}/index.html`;
  // Unlike fetch, an <object> can tell whether a file exists under file:// too.
  const probe = Object.assign(document.createElement("object"), { data: page, className: "probe" });
  probe.onload = () => {
    probe.remove();
    location.assign(page);
  };
  probe.onerror = () => {
    probe.remove();
    message.textContent = `This site has no record of arXiv:${id}.`;
  };
  document.body.append(probe);
}

form.hidden = false;
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const found = ARXIV_ID.exec(form.elements.id.value.trim().toLowerCase());
  if (found) openIfPresent(found[1] ?? `${found[2]}/${found[3]}`);
  else
    message.textContent =
      "That is not an arXiv id. This site finds papers by id only, such as 2606.05951 or hep-th/9901001.";
});
