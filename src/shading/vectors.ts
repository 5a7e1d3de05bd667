/** Immutable vectors for shading on the CPU. Each operation is spelled out, so that the JIT can keep it in registers. */

export class Vec2 {
  declare readonly x: number;
  declare readonly y: number;

  constructor(x: number, y: number) {
    this.x = x;
    this.y = y;
  }

  add(v: Vec2 | number): Vec2 {
    if (typeof v === 'number') return new Vec2(this.x + v, this.y + v);
    return new Vec2(this.x + v.x, this.y + v.y);
  }
  sub(v: Vec2 | number): Vec2 {
    if (typeof v === 'number') return new Vec2(this.x - v, this.y - v);
    return new Vec2(this.x - v.x, this.y - v.y);
  }
  mul(v: Vec2 | number): Vec2 {
    if (typeof v === 'number') return new Vec2(this.x * v, this.y * v);
    return new Vec2(this.x * v.x, this.y * v.y);
  }
  div(v: Vec2 | number): Vec2 {
    if (typeof v === 'number') return new Vec2(this.x / v, this.y / v);
    return new Vec2(this.x / v.x, this.y / v.y);
  }
  get yx(): Vec2 {
    return new Vec2(this.y, this.x);
  }

  // For the built-ins only: a shading function cannot call these.
  dot(v: Vec2): number {
    return this.x * v.x + this.y * v.y;
  }
  map(f: (x: number) => number): Vec2 {
    return new Vec2(f(this.x), f(this.y));
  }
  zip(v: Vec2, f: (a: number, b: number) => number): Vec2 {
    return new Vec2(f(this.x, v.x), f(this.y, v.y));
  }
}

export class Vec3 {
  declare readonly x: number;
  declare readonly y: number;
  declare readonly z: number;

  constructor(x: number, y: number, z: number) {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  add(v: Vec3 | number): Vec3 {
    if (typeof v === 'number') return new Vec3(this.x + v, this.y + v, this.z + v);
    return new Vec3(this.x + v.x, this.y + v.y, this.z + v.z);
  }
  sub(v: Vec3 | number): Vec3 {
    if (typeof v === 'number') return new Vec3(this.x - v, this.y - v, this.z - v);
    return new Vec3(this.x - v.x, this.y - v.y, this.z - v.z);
  }
  mul(v: Vec3 | number): Vec3 {
    if (typeof v === 'number') return new Vec3(this.x * v, this.y * v, this.z * v);
    return new Vec3(this.x * v.x, this.y * v.y, this.z * v.z);
  }
  div(v: Vec3 | number): Vec3 {
    if (typeof v === 'number') return new Vec3(this.x / v, this.y / v, this.z / v);
    return new Vec3(this.x / v.x, this.y / v.y, this.z / v.z);
  }
  get xy(): Vec2 {
    return new Vec2(this.x, this.y);
  }
  get xz(): Vec2 {
    return new Vec2(this.x, this.z);
  }
  get yz(): Vec2 {
    return new Vec2(this.y, this.z);
  }
  get zy(): Vec2 {
    return new Vec2(this.z, this.y);
  }
  get zx(): Vec2 {
    return new Vec2(this.z, this.x);
  }
  get yzx(): Vec3 {
    return new Vec3(this.y, this.z, this.x);
  }
  get zxy(): Vec3 {
    return new Vec3(this.z, this.x, this.y);
  }

  // For the built-ins only: a shading function cannot call these.
  dot(v: Vec3): number {
    return this.x * v.x + this.y * v.y + this.z * v.z;
  }
  map(f: (x: number) => number): Vec3 {
    return new Vec3(f(this.x), f(this.y), f(this.z));
  }
  zip(v: Vec3, f: (a: number, b: number) => number): Vec3 {
    return new Vec3(f(this.x, v.x), f(this.y, v.y), f(this.z, v.z));
  }
}

export class Vec4 {
  declare readonly x: number;
  declare readonly y: number;
  declare readonly z: number;
  declare readonly w: number;

  constructor(x: number, y: number, z: number, w: number) {
    this.x = x;
    this.y = y;
    this.z = z;
    this.w = w;
  }

  add(v: Vec4 | number): Vec4 {
    if (typeof v === 'number') return new Vec4(this.x + v, this.y + v, this.z + v, this.w + v);
    return new Vec4(this.x + v.x, this.y + v.y, this.z + v.z, this.w + v.w);
  }
  sub(v: Vec4 | number): Vec4 {
    if (typeof v === 'number') return new Vec4(this.x - v, this.y - v, this.z - v, this.w - v);
    return new Vec4(this.x - v.x, this.y - v.y, this.z - v.z, this.w - v.w);
  }
  mul(v: Vec4 | number): Vec4 {
    if (typeof v === 'number') return new Vec4(this.x * v, this.y * v, this.z * v, this.w * v);
    return new Vec4(this.x * v.x, this.y * v.y, this.z * v.z, this.w * v.w);
  }
  div(v: Vec4 | number): Vec4 {
    if (typeof v === 'number') return new Vec4(this.x / v, this.y / v, this.z / v, this.w / v);
    return new Vec4(this.x / v.x, this.y / v.y, this.z / v.z, this.w / v.w);
  }
  get xy(): Vec2 {
    return new Vec2(this.x, this.y);
  }
  get zw(): Vec2 {
    return new Vec2(this.z, this.w);
  }
  get xz(): Vec2 {
    return new Vec2(this.x, this.z);
  }
  get yw(): Vec2 {
    return new Vec2(this.y, this.w);
  }
  get xyz(): Vec3 {
    return new Vec3(this.x, this.y, this.z);
  }
  get yzw(): Vec3 {
    return new Vec3(this.y, this.z, this.w);
  }

  // For the built-ins only: a shading function cannot call these.
  dot(v: Vec4): number {
    return this.x * v.x + this.y * v.y + this.z * v.z + this.w * v.w;
  }
  map(f: (x: number) => number): Vec4 {
    return new Vec4(f(this.x), f(this.y), f(this.z), f(this.w));
  }
  zip(v: Vec4, f: (a: number, b: number) => number): Vec4 {
    return new Vec4(f(this.x, v.x), f(this.y, v.y), f(this.z, v.z), f(this.w, v.w));
  }
}
