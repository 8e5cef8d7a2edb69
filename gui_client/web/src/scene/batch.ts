/** Instanced meshes that grow as needed. */

import {
  Color,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  Matrix4,
  MeshBasicMaterial,
  Vector3,
} from "three";
import { MODEL_MATERIAL, type Shape, type Vec3 } from "./shapes";

const WHITE = new Color("white");
const scratchMatrix = new Matrix4();
const scratchScale = new Vector3();

/** Any number of copies of one shape, drawn in one draw call. */
export class Batch extends Group {
  private mesh: InstancedMesh;

  constructor(
    private readonly shape: Shape,
    private readonly material: Material = MODEL_MATERIAL,
    private readonly castsShadow = material === MODEL_MATERIAL,
  ) {
    super();
    this.mesh = this.allocate(32);
  }

  /** A batch that ignores the light, for markings and effects. */
  static unlit(shape: Shape, opacity = 1): Batch {
    const solid = opacity === 1;
    return new Batch(
      shape,
      new MeshBasicMaterial({ opacity, transparent: !solid, depthWrite: solid }),
    );
  }

  /** Removes every copy. */
  reset(): void {
    this.mesh.count = 0;
    this.mesh.visible = false;
  }

  addCopy(matrix: Matrix4, colour = WHITE): void {
    if (this.mesh.count === this.mesh.instanceMatrix.count) this.grow();
    const { mesh } = this;
    mesh.setMatrixAt(mesh.count, matrix);
    mesh.setColorAt(mesh.count++, colour);
    mesh.visible = mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }

  /** Adds an upright copy at a point, rotated about the vertical by `rotation` radians. */
  addUpright(at: Vector3, colour?: Color, rotation = 0, size: number | Vec3 = 1): void {
    if (typeof size === "number") scratchScale.setScalar(size);
    else scratchScale.set(...size);
    this.addCopy(scratchMatrix.makeRotationY(rotation).scale(scratchScale).setPosition(at), colour);
  }

  private grow(): void {
    const old = this.mesh;
    this.mesh = this.allocate(old.count * 2);
    this.mesh.count = old.count;
    this.mesh.instanceMatrix.set(old.instanceMatrix.array);
    this.mesh.instanceColor?.set(old.instanceColor?.array ?? []);
    this.remove(old);
    old.dispose();
  }

  private allocate(capacity: number): InstancedMesh {
    const mesh = new InstancedMesh(this.shape, this.material, capacity);
    mesh.instanceColor = new InstancedBufferAttribute(new Float32Array(capacity * 3), 3);
    mesh.count = 0;
    mesh.visible = mesh.frustumCulled = false;
    mesh.castShadow = this.castsShadow;
    mesh.receiveShadow = true;
    this.add(mesh);
    return mesh;
  }
}

/** A batch for each kind of thing, created when it is first needed. */
export class Batches<Kind> extends Group {
  private readonly batches = new Map<Kind, Batch>();

  constructor(private readonly make: (kind: Kind) => Batch) {
    super();
  }

  of(kind: Kind): Batch {
    let batch = this.batches.get(kind);
    if (!batch) {
      batch = this.make(kind);
      this.batches.set(kind, batch);
      this.add(batch);
    }
    return batch;
  }

  reset(): void {
    for (const batch of this.batches.values()) batch.reset();
  }
}
