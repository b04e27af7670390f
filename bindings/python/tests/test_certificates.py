import copy
import pickle

import pytest

from isogauss import DiscreteGaussian, PerCallGaussian

LAWS = [
    DiscreteGaussian(sigma="3.2", center="1/3", precision=40),
    DiscreteGaussian(s=500, max_table_bytes=300),
    DiscreteGaussian(sigma=215, method="ziggurat-two-path", masked_scan=True, rectangles=8),
    DiscreteGaussian(sigma=215, method="shuffled", rounds=3),
    PerCallGaussian(1.3, 1.8, precision=45),
]


@pytest.mark.parametrize("law", LAWS, ids=repr)
def test_a_pickle_has_every_figure(law):
    for other in pickle.loads(pickle.dumps(law.certificate)), copy.deepcopy(law.certificate):
        assert type(other) is type(law.certificate)
        assert other.to_json() == law.certificate.to_json()
        assert {other} == {law.certificate}
    assert sum(law.certificate == each.certificate for each in LAWS) == 1


def test_a_pickle_keeps_its_methods_and_a_later_factor():
    sampler = DiscreteGaussian(sigma=20, method="ziggurat-vartime").sampler(1)
    sampler.set_factor(7)
    other = pickle.loads(pickle.dumps(sampler.certificate))
    assert other.factor == 7
    assert other.pmf() == sampler.certificate.pmf()


@pytest.mark.parametrize("law", [LAWS[0], LAWS[-1]], ids=repr)
def test_figures_cannot_be_changed(law):
    for name in "precision", "new", "_json":
        with pytest.raises(AttributeError, match="cannot be changed"):
            setattr(law.certificate, name, 8)
        with pytest.raises(AttributeError, match="cannot be changed"):
            delattr(law.certificate, name)
    assert "precision" in dir(law.certificate)
    assert not hasattr(law.certificate, "new")


def test_a_nested_figure_is_a_copy():
    LAWS[0].certificate.plan.clear()
    assert LAWS[0].certificate.plan["multipliers"] == []


def test_a_figure_that_the_report_lacks_tells_certificates_apart():
    one, other = (DiscreteGaussian(sigma=3.2, precision=bits).certificate for bits in (130, 131))
    assert one != other
