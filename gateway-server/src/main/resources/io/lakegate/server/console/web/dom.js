// Preact's module builds would need an inline import map, which the content policy forbids.
export const { h, render, Component } = globalThis.preact;
export const { useEffect, useLayoutEffect, useRef, useState } = globalThis.preactHooks;

const kebab = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

function tag(name, classes) {
  const make = (...children) => {
    const props = children[0]?.constructor === Object ? children.shift() : {};
    const all = [...classes, props.class].filter(Boolean).join(' ');
    return h(name, { ...props, class: all || undefined }, ...children);
  };
  return new Proxy(make, { get: (_, added) => tag(name, [...classes, kebab(added)]) });
}

/**
 * A function for each element: `div.cardBody({id: 'a'}, 'text')` is
 * `<div class="card-body" id="a">text</div>`. A string always becomes text, never markup.
 */
export const tags = new Proxy({}, { get: (_, name) => tag(name, []) });
