import { expect, test } from './testing/app';

test('a protocol in Markdown is checked by the properties that it states', async ({ app }) => {
  await app.openExample('ticket-order');
  await app.expectVerdict('No tickets without payment', 'holds');
  await app.expectVerdict('No payment without tickets', 'fails');
});

test('a PlantUML file is read with the file that it includes', async ({ app }) => {
  await app.open(
    { name: 'door.puml', text: '@startuml\n[*] --> Shut\n!include moves.iuml\n@enduml' },
    { name: 'moves.iuml', text: 'Shut --> Open : push\nOpen --> Shut : pull' },
  );
  await expect(app.state('Open')).toBeVisible();
  await expect(app.page.locator('[data-verdict="fails"]')).toHaveCount(0);
});
