// Loads data as scripts, because a page opened from a folder can't fetch.
{
  const DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/";
  const VALUES = new Map([...DIGITS].map((digit, value) => [digit, value]));
  const loading = new Map();
  const received = new WeakMap();

  const request = (url) =>
    new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = url;
      script.addEventListener("load", () => resolve(received.get(script)));
      script.addEventListener("error", () => {
        loading.delete(url);
        reject(new Error(`${url} could not be loaded`));
      });
      document.head.append(script);
    });

  const load = (url) => {
    if (!loading.has(url)) loading.set(url, request(url));
    return loading.get(url);
  };

  // Numbers as postings.py packs them.
  const unpacked = (text) => {
    const numbers = [];
    let [number, scale] = [0, 1];
    for (const digit of text) {
      const value = VALUES.get(digit);
      number += (value % 32) * scale;
      scale *= 32;
      if (value < 32) {
        numbers.push(number);
        [number, scale] = [0, 1];
      }
    }
    return numbers;
  };

  const receive = (value) => received.set(document.currentScript, value);

  window.labsite = { ...window.labsite, data: { load, receive, unpacked } };
}
