# python: 3.12
import asyncio


async def survey(rooms):
    jobs = []
    for room in rooms:
        sign = room.upper()

        async def visit():
            return sign  # want: warning late-binding

        jobs.append(visit())
    return await asyncio.gather(*jobs)


assert asyncio.run(survey(["hall", "attic"])) == ["ATTIC", "ATTIC"]
