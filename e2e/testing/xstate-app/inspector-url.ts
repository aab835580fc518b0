// Without a `url` an inspector would open a remote site, so these apps refuse to start without a local one.
const url = new URL(new URLSearchParams(location.search).get('inspector'));
if (url.hostname !== 'localhost') throw new Error('The inspector must be on localhost.');

export const inspectorUrl = url.href;
