"""An outbreak on a network of households and workplaces, person by person."""

import numpy as np

SUSCEPTIBLE, EXPOSED, INFECTIOUS, RECOVERED = range(4)

np.random.seed(7)
sizes = np.random.choice([1, 2, 3, 4, 5], 2000, p=[0.28, 0.34, 0.16, 0.14, 0.08])
household = np.repeat(np.arange(len(sizes)), sizes)
people = len(household)
age = np.random.triangular(0, 25, 95, people)
workplace = np.where((age > 5) & (age < 65), np.random.randint(0, 150, people), -1)
contacts = np.random.randint(people, size=(3 * people, 2))
contacts = np.unique(np.sort(contacts[contacts[:, 0] != contacts[:, 1]], axis=1), axis=0)

state = np.full(people, SUSCEPTIBLE, dtype=np.int8)
clock = np.zeros(people)
state[np.random.choice(people, 10, replace=False)] = EXPOSED
history = []
for _ in range(60):
    shedding = state == INFECTIOUS
    pressure = 0.08 * np.bincount(household, shedding)[household]
    at_work = np.bincount(workplace[shedding & (workplace >= 0)], minlength=150)
    pressure += np.where(workplace >= 0, 0.004 * at_work[workplace], 0)
    np.add.at(pressure, contacts.ravel(), 0.02 * shedding[contacts[:, ::-1]].ravel())

    clock -= 1
    moving_on = np.isin(state, (EXPOSED, INFECTIOUS)) & (clock <= 0)
    moving_on |= (state == SUSCEPTIBLE) & (np.random.rand(people) < -np.expm1(-pressure))
    state[moving_on] += 1
    clock[moving_on] = np.random.gamma(4, 1.2, moving_on.sum())
    history.append(np.bincount(state, minlength=4))

history = np.array(history)
cases = -np.diff(history[:, SUSCEPTIBLE], prepend=people - 10)
weekly = np.convolve(cases, np.ones(7) / 7, mode="valid")
growth, _ = np.polyfit(np.arange(20), np.log(np.cumsum(cases)[5:25] + 10), 1)
print(f"{people} people; peak on day {history[:, INFECTIOUS].argmax()}, {weekly.max():.2f} a day")
print(f"doubling time {np.log(2) / growth:.3f} days; at the end {history[-1]}")
band = np.digitize(age, [18, 40, 65])
print("attack rates", np.round([np.mean(state[band == b] != SUSCEPTIBLE) for b in range(4)], 3))
