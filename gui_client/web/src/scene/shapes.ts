/** Low-polygon primitives, each coloured and positioned, to be merged into one model. */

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

export type Vec3 = readonly [x: number, y: number, z: number];
/** A fixed CSS colour, or a number: the brightness of whatever colour the instance is given. */
export type Paint = string | number;
export type Shape = BufferGeometry;

/** The paint that takes the instance's colour at full brightness. */
export const TINT = 1;

/** Colours, rotates and positions a geometry, which it may modify, so that it can be merged. */
export function painted(source: Shape, paint: Paint, at: Vec3 = [0, 0, 0], rotation?: Vec3): Shape {
  const shape = source.index ? source.toNonIndexed() : source;
  if (rotation) shape.rotateX(rotation[0]).rotateY(rotation[1]).rotateZ(rotation[2]);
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

export function box(paint: Paint, size: Vec3, at: Vec3, rotation?: Vec3): Shape {
  return painted(new BoxGeometry(...size), paint, at, rotation);
}

/** A cylinder, or with a top of 0 a cone. */
export function cylinder(
  paint: Paint,
  [top, bottom, height, sides = 7]: readonly [number, number, number, number?],
  at: Vec3,
  rotation?: Vec3,
): Shape {
  return painted(new CylinderGeometry(top, bottom, height, sides), paint, at, rotation);
}

/** A faceted ellipsoid with these radii. A greater `detail` gives more facets. */
export function ellipsoid(paint: Paint, size: Vec3, at: Vec3, detail = 0): Shape {
  return painted(new IcosahedronGeometry(1, detail).scale(...size), paint, at);
}

/** Part of a ring that lies about the z axis, centred on the x axis. */
export function arc(
  paint: Paint,
  [radius, thickness, angle]: Vec3,
  at: Vec3,
  rotation?: Vec3,
): Shape {
  const ring = new TorusGeometry(radius, thickness, 3, Math.ceil(angle * 3), angle);
  return painted(ring.rotateZ(-angle / 2), paint, at, rotation);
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
export function noise(a: number, b: number, c = 0): number {
  const wave = Math.sin(a * 127.1 + b * 311.7 + c * 74.7) * 43758.5453;
  return wave - Math.floor(wave);
}
