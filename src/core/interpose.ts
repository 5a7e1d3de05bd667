type Method = (...args: never[]) => unknown;

/**
 * Wraps a method of one object, and keeps wrapping whatever its owner assigns later. If the owner's new method
 * chains to the one that it replaced, `wrap`'s part still runs once. Returns the way back.
 */
export function interpose<Target extends object, Key extends keyof Target>(
  target: Target,
  key: Key,
  wrap: (inner: Target[Key]) => Target[Key],
): () => void {
  let own = Object.hasOwn(target, key);
  let active = true;
  let running = false;
  let inner: Target[Key];
  let outer: Method;

  const set = (method: Target[Key]): void => {
    const wrapped = wrap(method) as Method;
    inner = method;
    outer = function (this: Target, ...args) {
      if (running || !active) return (method as Method).apply(this, args);
      running = true;
      try {
        return wrapped.apply(this, args);
      } finally {
        running = false;
      }
    };
    // three tells hooks apart by their source text.
    outer.toString = (): string => String(method);
  };
  set(target[key]);
  Object.defineProperty(target, key, {
    configurable: true,
    enumerable: false,
    get: () => outer,
    set: (method) => {
      own = true;
      set(method);
    },
  });

  return () => {
    active = false;
    delete target[key];
    if (own) target[key] = inner;
  };
}
