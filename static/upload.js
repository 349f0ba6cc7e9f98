// Gathers files with their folder names and sends them as one body, which the browser streams from disk.
(() => {
  const [form, drop, table, problem, send, stop, sent, status, template] =
    ["upload", "drop", "chosen", "problem", "send", "stop", "sent", "status", "chosen-row"]
      .map((id) => document.getElementById(id));
  const chosen = new Map(); // each top file or folder, to its [relative name, File] pairs
  let request = null;

  const skipped = (name) => name.startsWith(".") || name === "node_modules";
  const everything = () => [...chosen.values()].flat();
  const bytesOf = (files) => files.reduce((sum, [, file]) => sum + file.size, 0);

  function sizeText(bytes) {
    const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
    return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${["bytes", "KB", "MB", "GB"][power]}`;
  }

  function complain(sentence) {
    problem.textContent = sentence;
    problem.hidden = !sentence;
  }

  function pastLimit(files) {
    const most = Number(form.dataset.maxFiles);
    if (bytesOf(files) > Number(form.dataset.maxBytes)) return form.dataset.tooLarge;
    return files.length > most ? `An upload holds at most ${most.toLocaleString("en")} files; zip them.` : "";
  }

  function rowFor([name, files]) {
    const row = template.content.firstElementChild.cloneNode(true);
    [name, files.length.toLocaleString("en"), sizeText(bytesOf(files))]
      .forEach((text, column) => { row.cells[column].textContent = text; });
    const remove = row.querySelector("button");
    remove.disabled = Boolean(request);
    remove.ariaLabel = `Remove ${name}`;
    remove.onclick = () => { chosen.delete(name); show(); };
    return row;
  }

  function show(sentence = "") {
    const refusal = pastLimit(everything());
    table.tBodies[0].replaceChildren(...[...chosen].map(rowFor));
    table.hidden = !chosen.size;
    send.disabled = !chosen.size || Boolean(refusal || request);
    stop.hidden = sent.hidden = !request;
    stop.disabled = false;
    status.textContent = "";
    complain(refusal || sentence);
  }

  function add(files) {
    if (request) return;
    const groups = new Map();
    for (const pair of files) {
      const [top, ...rest] = pair[0].split("/");
      if (rest.some(skipped)) continue;
      if (!groups.has(top)) groups.set(top, []);
      groups.get(top).push(pair);
    }
    const again = [...groups.keys()].find((top) => chosen.has(top));
    if (again) return show(`${again} is already chosen. For two of one name, choose the folders that hold them.`);
    groups.forEach((group, top) => chosen.set(top, group));
    show(groups.size ? "" : "There are no files in that.");
  }

  async function filesUnder(entry) {
    if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...settle) => entry.file(...settle))]];
    const reader = entry.createReader();
    const found = [];
    for (let batch; (batch = await new Promise((...settle) => reader.readEntries(...settle))).length;) {
      found.push(...await Promise.all(batch.filter((child) => !skipped(child.name)).map(filesUnder)));
    }
    return found.flat();
  }

  function failure(reply) {
    if (reply.status === 401) return "You are signed out. Sign in in another tab, then reload this page.";
    if (reply.status === 413) return "A proxy in front of this site refused an upload of this size.";
    return reply.response?.detail ?? `The server refused the upload (${reply.status}); reload the page and try again.`;
  }

  for (const button of form.querySelectorAll("[data-picks]")) {
    const input = document.getElementById(button.dataset.picks);
    button.onclick = () => input.click();
    input.onchange = () => {
      add([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = "";
    };
  }

  // On the whole page: a drop that missed the box would otherwise open the file in its place.
  document.addEventListener("dragover", (event) => { event.preventDefault(); drop.classList.add("over"); });
  document.addEventListener("dragleave", () => drop.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    event.preventDefault();
    drop.classList.remove("over");
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (request || !entries.length) return;
    status.textContent = "Listing the files…";
    try {
      add((await Promise.all(entries.map(filesUnder))).flat());
    } catch {
      show("The browser could not read what was dropped; choose it with a button instead.");
    }
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const files = everything();
    const body = new FormData(form);
    body.append("listing", new Blob([JSON.stringify(files.map(([name, file]) => [name.toWellFormed(), file.size]))]));
    body.append("bytes", new Blob(files.map(([, file]) => file)));
    const reply = request = new XMLHttpRequest(); // fetch cannot report what it has sent
    const end = (sentence) => { request = null; show(sentence); };
    reply.open("POST", form.action);
    reply.setRequestHeader("X-Requested-With", "fetch");
    reply.responseType = "json";
    reply.upload.onprogress = ({ loaded, total }) => {
      sent.value = loaded / total;
      stop.disabled = loaded === total; // the server has it all, so only its job can be cancelled
      status.textContent = loaded < total ? `${sizeText(loaded)} of ${sizeText(total)}` : "Storing…";
    };
    reply.onabort = () => end("");
    reply.onerror = () => end("The upload broke off: the connection was lost, or a file changed after it was chosen.");
    reply.onload = () => {
      if (reply.status !== 202) return end(failure(reply));
      chosen.clear();
      end("");
      location.assign(reply.response.url);
    };
    sent.value = 0;
    show();
    reply.send(body);
  });
  stop.onclick = () => request.abort();
  addEventListener("beforeunload", (event) => { if (request) event.preventDefault(); });
})();
