// Loads data as scripts, because a page opened from a folder can't fetch.
{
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

  const receive = (value) => received.set(document.currentScript, value);

  window.labsite = { ...window.labsite, data: { load, receive } };
}
