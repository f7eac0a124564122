// The import pages: refuse an oversized upload before it is sent, and reshape the mapping form.

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-reshapes]")) target.dispatchEvent(new Event("reshape", { bubbles: true }));
  if (!target.matches("[data-most-bytes]")) return;
  const { mostBytes, mostFiles } = target.dataset;
  const bytes = [...target.files].reduce((sum, file) => sum + file.size, 0);
  let problem = "";
  if (target.files.length > Number(mostFiles)) problem = `Put more than ${mostFiles} files in a zip.`;
  if (bytes > Number(mostBytes)) problem = `One upload may have ${mostBytes / 1e9} GB. Send these in several parts.`;
  target.setCustomValidity(problem);
  target.reportValidity();
});
