/** The 3-D view: nested cubes under an orbiting camera. It draws only when something has changed. */
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import { EMPTY, type Picture } from "../game/picture";
import type { BoardInfo } from "../protocol";
import { cellGeometry, cellMaterial, OBSTACLE, outlineGeometry } from "./cellMesh";
import type { Colours } from "./colours";
import { nest, type Nesting, positionsOf } from "./geometry";
import { type MarkedKeys, showPins } from "./pins";

const FIELD_OF_VIEW = 35;
const VIEW = new THREE.Vector3(0.5, 0.38, 1).normalize();
const MAX_OUTLINES = 2000;
const MAX_DOTS = 5000;
const MAX_SENSED = 128;
const WIDEST_RING = 90;
const BUTTONS_HEIGHT = 28; // of those over the view

/** How far along VIEW the camera must be from a box's centre to see all its corners, with room for labels. */
function distanceToFit(size: number[], aspect: number): number {
  const right = new THREE.Vector3(0, 1, 0).cross(VIEW).normalize();
  const up = VIEW.clone().cross(right);
  const slope = 0.88 * Math.tan(THREE.MathUtils.degToRad(FIELD_OF_VIEW / 2));
  const distances = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => {
    const corner = new THREE.Vector3().fromArray(size.map((side, axis) => side * (((bits >> axis) & 1) - 0.5)));
    return corner.dot(VIEW) + Math.max(Math.abs(corner.dot(right)) / aspect, Math.abs(corner.dot(up))) / slope;
  });
  return Math.max(...distances);
}

export class Space {
  readonly renderer: THREE.WebGLRenderer;
  readonly cells = new THREE.Mesh(new THREE.BufferGeometry(), cellMaterial());
  positions: Float32Array = new Float32Array();
  values = new THREE.InstancedBufferAttribute(new Float32Array(), 1);
  picture?: Picture;
  private sensed: number[] = [];

  private readonly scene = new THREE.Scene();
  private readonly camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW);
  private readonly controls: OrbitControls;
  private readonly outlines = new THREE.LineSegments(undefined, new THREE.LineBasicMaterial({ transparent: true }));
  /** Around the innermost cube that holds the head. */
  private readonly home = new THREE.LineSegments(undefined, new THREE.LineBasicMaterial());
  private readonly observer: ResizeObserver;
  private shape: number[] = [];
  private nesting: Nesting = { steps: [], cubes: [] };
  private keys?: MarkedKeys;
  private following = false;
  private touched = false;
  private pending = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly layer: HTMLElement,
  ) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.cells.frustumCulled = false;
    this.outlines.material.depthTest = this.home.material.depthTest = false;
    this.scene.add(this.cells, this.outlines, this.home);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.addEventListener("change", this.invalidate);
    this.controls.addEventListener("start", () => (this.touched = true));
    canvas.addEventListener("webglcontextrestored", this.invalidate);
    this.observer = new ResizeObserver(() => {
      this.renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
      this.camera.aspect = canvas.clientWidth / canvas.clientHeight || 1;
      if (!this.touched) this.aim(this.following);
      this.invalidate();
    });
    this.observer.observe(canvas);
  }

  setBoard(board: BoardInfo) {
    this.picture?.listeners.delete(this.upload);
    this.picture = undefined;
    this.shape = board.shape;
    this.nesting = nest(board.shape);
    this.positions = positionsOf(board.shape, this.nesting.steps);
    const size = this.positions.length / 3;
    this.values = new THREE.InstancedBufferAttribute(new Float32Array(size), 1).setUsage(THREE.DynamicDrawUsage);
    for (const cell of board.obstacles) this.values.array[cell] = OBSTACLE;

    const cubes = this.nesting.cubes
      .filter((cube, level) => size / cube.cells <= MAX_OUTLINES && (level === 0 || cube.cells < size))
      .flatMap((cube) =>
        Array.from({ length: size / cube.cells }, (_, n) => ({
          first: this.at(n * cube.cells).toArray(),
          size: cube.size,
        })),
      );
    this.disposeGeometry();
    this.cells.geometry = cellGeometry(this.positions, this.values);
    this.outlines.geometry = outlineGeometry(cubes);
    this.outlines.material.opacity = Math.min(0.7, 6 / Math.sqrt(cubes.length));
    this.home.geometry = outlineGeometry([{ first: [0, 0, 0], size: this.nesting.cubes[0].size }]);
    this.home.visible = this.nesting.cubes.length > 1;
    this.aim(this.following);
  }

  setPicture(picture: Picture) {
    const before = this.picture;
    before?.listeners.delete(this.upload);
    this.picture = picture;
    picture.listeners.add(this.upload);
    this.upload([...(before?.cells.keys() ?? []), ...picture.cells.keys()]);
  }

  setLook(colours: Colours, keys?: MarkedKeys) {
    for (const [name, colour] of Object.entries({ ...colours, dotColour: colours.dot })) {
      this.cells.material.uniforms[name]?.value.set(colour);
    }
    this.outlines.material.color.set(colours.dot);
    this.home.material.color.set(colours.neck);
    const regrouped = keys?.group !== this.keys?.group;
    this.keys = keys;
    if (regrouped && this.following) this.aim(true);
    this.invalidate();
  }

  setSensed(cells: number[]) {
    this.sensed = [...new Set(cells)].slice(0, MAX_SENSED);
    this.invalidate();
  }

  /** Frame the whole board, or come close to the head and stay with it. */
  aim(following: boolean) {
    this.following = following;
    this.touched = false;
    if (!this.shape.length) return;
    const whole = this.nesting.cubes.at(-1)!.size;
    // Close enough to tell cells apart, and far enough to see where the keys of the group lead.
    const jump = Math.hypot(...(this.nesting.steps[this.shape.length - 1 - 3 * (this.keys?.group ?? 0)] ?? [1]));
    const box = following ? Array(3).fill(Math.max(2.2 * jump, 9)) : whole;
    this.controls.target.copy(this.at(this.positions.length / 3 - 1).multiplyScalar(0.5));
    this.camera.position.copy(this.controls.target).addScaledVector(VIEW, distanceToFit(box, this.camera.aspect));
    this.controls.minDistance = 2;
    this.controls.maxDistance = 5 * distanceToFit(whole, this.camera.aspect);
    this.controls.update();
    this.invalidate();
  }

  /** Turn by angles in radians, and move `zoom` times as far away. */
  nudge(around: number, up: number, zoom: number) {
    const arm = new THREE.Spherical().setFromVector3(this.camera.position.clone().sub(this.controls.target));
    arm.set(arm.radius * zoom, arm.phi - up, arm.theta + around).makeSafe();
    this.camera.position.setFromSpherical(arm).add(this.controls.target);
    this.touched = true;
    this.controls.update();
  }

  private at(cell: number) {
    return new THREE.Vector3().fromArray(this.positions, 3 * cell);
  }

  private upload = (changed: number[]) => {
    for (const cell of changed) {
      this.values.array[cell] = this.picture!.cells.get(cell) ?? EMPTY;
      this.values.addUpdateRange(cell, 1);
      this.values.needsUpdate = true;
    }
    this.invalidate();
  };

  private invalidate = () => {
    this.pending ||= requestAnimationFrame(this.draw);
  };

  private draw = () => {
    this.pending = 0;
    const { picture, camera, controls, canvas } = this;
    if (!picture) return;
    if (this.following) {
      const way = this.at(picture.head).sub(controls.target);
      camera.position.add(way);
      controls.target.add(way);
    }
    const distance = camera.position.distanceTo(controls.target);
    camera.near = distance / 10;
    camera.far = distance + 2 * Math.hypot(...this.nesting.cubes.at(-1)!.size);
    camera.updateProjectionMatrix();
    const { uniforms } = this.cells.material;
    uniforms.headSerial.value = picture.headSerial;
    uniforms.snakeLength.value = picture.length;
    uniforms.focal.value = (canvas.clientHeight / 2) * camera.projectionMatrix.elements[5];
    this.home.position.copy(this.at(picture.head - (picture.head % this.nesting.cubes[0].cells)));
    // On a large board the empty cells would be a blizzard, so only those in the head's own cube are shown.
    const crowded = this.values.count > MAX_DOTS;
    const reach = new THREE.Vector3().fromArray(this.nesting.cubes[0].size).multiplyScalar(0.5);
    uniforms.dottedCentre.value.set(reach.x - 0.5, 0.5 - reach.y, 0.5 - reach.z).add(this.home.position);
    uniforms.dottedReach.value.copy(crowded ? reach : reach.setScalar(1e9));
    if (crowded && this.nesting.cubes.length === 1) {
      uniforms.dottedCentre.value.copy(this.at(picture.head));
      uniforms.dottedReach.value.setScalar(5.5);
    }
    this.outlines.visible = !(crowded && this.following && this.nesting.cubes.length > 1 && !this.keys?.group);
    this.renderer.render(this.scene, camera);
    this.values.clearUpdateRanges(); // The first upload is of the whole buffer, and leaves them behind.

    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const toScreen = (place: number[]) => {
      // A place that is out of sight is shown at the edge that it lies beyond.
      const { x, y, w } = new THREE.Vector4(...place, 1)
        .applyMatrix4(camera.matrixWorldInverse)
        .applyMatrix4(camera.projectionMatrix);
      const scale = Math.max(w, Math.abs(x) / (1 - 50 / width), Math.abs(y) / (1 - 100 / height), 1e-9);
      return [((1 + x / scale) * width) / 2, ((1 - y / scale) * height) / 2];
    };
    const place = (cell: number) => this.at(cell).toArray();
    const widthAt = (cell: number) =>
      Math.min((1.1 * uniforms.focal.value) / camera.position.distanceTo(this.at(cell)), WIDEST_RING);
    const bounds = { left: 0, top: BUTTONS_HEIGHT, right: width, bottom: height };
    showPins(
      this.layer,
      picture,
      { steps: this.nesting.steps, place, toScreen, bounds, widthAt, rings: true },
      this.keys,
      this.sensed,
    );
  };

  private disposeGeometry() {
    for (const object of [this.cells, this.outlines, this.home]) object.geometry.dispose();
  }

  dispose() {
    this.picture?.listeners.delete(this.upload);
    this.observer.disconnect();
    this.controls.dispose();
    cancelAnimationFrame(this.pending);
    this.disposeGeometry();
    for (const object of [this.cells, this.outlines, this.home]) object.material.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss(); // Browsers allow only a few contexts at once.
  }
}
