export async function searchIssues({ page }, { query }) {
  const box = page.getByLabel("Search issues");
  await box.fill(query);
  await box.press("Enter");
  return page.getByRole("listitem").allInnerTexts();
}
