/** A kit of low-polygon shapes, each painted and placed, to be merged into one model. */

import {
  BoxGeometry,
  BufferAttribute,
  type BufferGeometry,
  Color,
  CylinderGeometry,
  IcosahedronGeometry,
  MeshLambertMaterial,
  TorusGeometry,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

export type Triple = readonly [x: number, y: number, z: number];
/** A fixed colour, or a brightness of whatever colour the instance is given. */
export type Paint = string | number;
export type Shape = BufferGeometry;

export const TINT = 1;

export function painted(source: Shape, paint: Paint, at: Triple = [0, 0, 0], turn?: Triple): Shape {
  const shape = source.index ? source.toNonIndexed() : source;
  if (turn) shape.rotateX(turn[0]).rotateY(turn[1]).rotateZ(turn[2]);
  shape.translate(...at);
  shape.deleteAttribute("uv");
  const corners = shape.getAttribute("position").count;
  const isTinted = typeof paint === "number";
  const colour = (isTinted ? new Color(paint, paint, paint) : new Color(paint)).toArray();
  const colours = Float32Array.from({ length: corners * 3 }, (_, i) => colour[i % 3] ?? 0);
  shape.setAttribute("color", new BufferAttribute(colours, 3));
  shape.setAttribute("tint", new BufferAttribute(new Float32Array(corners).fill(+isTinted), 1));
  return shape;
}

export function box(paint: Paint, size: Triple, at: Triple, turn?: Triple): Shape {
  return painted(new BoxGeometry(...size), paint, at, turn);
}

/** A cylinder, or with a top of 0 a cone. */
export function drum(
  paint: Paint,
  [top, bottom, height, sides = 7]: readonly [number, number, number, number?],
  at: Triple,
  turn?: Triple,
): Shape {
  return painted(new CylinderGeometry(top, bottom, height, sides), paint, at, turn);
}

export function lump(paint: Paint, size: Triple, at: Triple, detail = 0): Shape {
  return painted(new IcosahedronGeometry(1, detail).scale(...size), paint, at);
}

/** Part of a ring that lies about the z axis, centred on the x axis. */
export function arc(
  paint: Paint,
  [radius, thickness, angle]: Triple,
  at: Triple,
  turn?: Triple,
): Shape {
  const ring = new TorusGeometry(radius, thickness, 3, Math.ceil(angle * 3), angle);
  return painted(ring.rotateZ(-angle / 2), paint, at, turn);
}

export function merge(...shapes: Shape[]): Shape {
  return mergeGeometries(shapes);
}

/** One material for every model: an instance's colour reaches only its tinted shapes. */
export const MODEL_MATERIAL = new MeshLambertMaterial({ vertexColors: true, flatShading: true });
MODEL_MATERIAL.onBeforeCompile = (shader) => {
  shader.vertexShader = `attribute float tint;\n${shader.vertexShader}`.replace(
    "#include <color_vertex>",
    "vColor = vec4(color * mix(vec3(1.0), instanceColor.rgb, tint), 1.0);",
  );
};

/** A number from 0 to 1 that looks random, and is the same every time. */
export function scatter(a: number, b: number, c = 0): number {
  const wave = Math.sin(a * 127.1 + b * 311.7 + c * 74.7) * 43758.5453;
  return wave - Math.floor(wave);
}
