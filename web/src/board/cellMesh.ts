/** Every cell of a board as one instanced mesh, and so one draw call. */
import * as THREE from "three";

export const OBSTACLE = -2;

// A cube shows at most three faces, so it has only those, mirrored toward the camera.
const CORNERS = [1, 1, 1, 1, -1, 1, 1, -1, -1, 1, 1, -1, -1, 1, -1, -1, 1, 1, -1, -1, 1];
const FACES = [0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0, 5, 6, 0, 6, 1];

const vertexShader = `
attribute vec3 centre;
attribute float value;
uniform float headSerial, snakeLength, focal;
uniform vec3 dottedCentre, dottedReach; // Empty cells are drawn only in this box.
uniform vec3 dotColour, stone, neck, tail, head, food;
varying vec3 colour, local;

void main() {
  float pixels = focal / max(distance(cameraPosition, centre), 0.001);
  bool empty = value == 0.0;
  bool wanted = value == -1.0 || value == headSerial;
  if (empty && (pixels < 7.0 || any(greaterThan(abs(centre - dottedCentre), dottedReach)))) {
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0); // Off screen.
    return;
  }
  // Whatever the distance, the snake and the food stay a few pixels wide.
  float side = empty ? min(0.09, 4.0 / pixels) : value == -2.0 ? 0.96 : wanted ? max(0.8, 9.0 / pixels) : max(0.62, 4.0 / pixels);
  colour = empty ? dotColour : value == -2.0 ? stone : value == -1.0 ? food : value == headSerial ? head
    : mix(neck, tail, (headSerial - value) / max(snakeLength, 6.0));
  local = position;
  vec3 facing = step(centre, cameraPosition) * 2.0 - 1.0;
  gl_Position = projectionMatrix * viewMatrix * vec4(centre + 0.5 * side * position * facing, 1.0);
  // Empty cells go behind everything, and the head and the food in front.
  float depth = gl_Position.z / gl_Position.w;
  if (abs(depth) < 1.0) gl_Position.z = gl_Position.w * (empty ? 0.999 : wanted ? 0.4 * depth - 0.55 : 0.5 * depth + 0.4);
}`;

const fragmentShader = `
varying vec3 colour, local;

void main() {
  float light = local.y >= max(local.x, local.z) ? 1.0 : local.z >= local.x ? 0.8 : 0.58;
  gl_FragColor = vec4(colour * light + 0.02, 1.0);
  #include <colorspace_fragment>
}`;

export function cellMaterial() {
  const colours = ["dotColour", "stone", "neck", "tail", "head", "food"].map((name) => [
    name,
    { value: new THREE.Color() },
  ]);
  const numbers = ["headSerial", "snakeLength", "focal"].map((name) => [name, { value: 1 }]);
  const vectors = ["dottedCentre", "dottedReach"].map((name) => [name, { value: new THREE.Vector3() }]);
  const uniforms = Object.fromEntries([...colours, ...numbers, ...vectors]);
  return new THREE.ShaderMaterial({ vertexShader, fragmentShader, uniforms, side: THREE.DoubleSide });
}

export function cellGeometry(positions: Float32Array, values: THREE.InstancedBufferAttribute) {
  const geometry = new THREE.InstancedBufferGeometry();
  geometry.setIndex(FACES);
  geometry.setAttribute("position", new THREE.Float32BufferAttribute(CORNERS, 3));
  geometry.setAttribute("centre", new THREE.InstancedBufferAttribute(positions, 3));
  geometry.setAttribute("value", values);
  geometry.instanceCount = values.count;
  return geometry;
}

/** The twelve edges of a cube of `size` around each of the given first cells. */
export function outlineGeometry(cubes: { first: ArrayLike<number>; size: number[] }[]) {
  const edges = new THREE.EdgesGeometry(new THREE.BoxGeometry().translate(0.5, 0.5, 0.5)).attributes.position.array;
  const points = cubes.flatMap(({ first, size }) =>
    Array.from(edges, (value, index) => first[index % 3] + (value * size[index % 3] - 0.5) * (index % 3 ? -1 : 1)),
  );
  return new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(points, 3));
}
