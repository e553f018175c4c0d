// Fills in a form, and reads the page that follows.
await taskSpaces.useOrCreate("tea");
await page.goto(process.env.SITE ?? "http://localhost:3000");
await page.getByLabel("Name").fill("Ada");
await page.getByLabel("Tea").selectOption("Sencha");
await page.getByLabel("Gift wrap").check();
await page.locator('button[data-action="submit"]').click();
console.log(await page.snapshot());
